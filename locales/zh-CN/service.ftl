## Tokens, and the service that other programs call.

role-token = 程序“{ $name }”
notice-shared-programs = 管理者连接的程序（如果有），各自只限于获准的地点，访问记录会列出其名称。除非你暂停或关闭学习，这些程序也可能从你对它说的话中学习。
error-bad-token = 令牌缺失、不存在或已撤销；请以“Authorization: Bearer TOKEN”发送由 `privmem tokens create` 创建的令牌。
error-bad-token-name = 令牌名称最多 32 个字符，只能使用英文字母、数字、句点、连字符和下划线，且速率必须大于零。
error-token-exists = 已有同名的令牌；请先撤销它，或改用其他名称。
error-unknown-token = 没有这个名称的令牌，因此没有撤销任何令牌；请用 `privmem tokens list` 查看名称。
error-beyond-reach = 这个令牌无权使用该地点、对象或操作；请向管理者索取有权限的令牌。
error-which-place = 这个令牌可用于多个地点；请在调用中指定一个，或改用单一地点的令牌。
error-which-user = 这个令牌不限于单个用户；请在调用中指定用户，或改用以 --user 创建的令牌。
error-kept-for-everywhere = 这条记忆由本人保存给所有地点，无法从这里更改；本人可用 /memory 更改。
error-bad-request = 请求的这些部分无效：{ $fields }；请以 application/json 发送，ID 使用字符串，只包含该调用的字段且不超过上限（见 /openapi.json）。
error-no-route = 没有这个路径，或它使用其他方法；请参阅 /openapi.json。
error-body-too-large = 请求超过 { $limit } 字节；请分批发送。
error-unsupported = privmem 不支持 mem0 API 的这个部分，因此没有执行任何操作：{ $what }。
error-unexpected = 发生意外错误；管理者可在服务的日志中查看位置。
