### Model-written translation.

## Names of commands and options: lower case, no spaces, at most 32 characters.

name-memory = 记忆
name-memory-admin = 记忆管理
name-knowledge = 知识
name-save = 保存
name-show = 查看
name-search = 搜索
name-edit = 编辑
name-forget = 忘记
name-erase = 清除
name-export = 导出
name-import = 导入
name-settings = 设置
name-log = 记录
name-privacy = 隐私
name-stats = 统计
name-jobs = 定时任务
name-verify = 验证
name-clear = 清空
name-preference = 内容
name-where = 使用范围
name-expires = 期限
name-query = 关键词
name-kind = 类别
name-place = 地点
name-fact = 项目
name-text = 文字
name-topic = 主题
name-file = 文件
name-user = 用户
name-scope = 范围
command-remember-this = 记住这条消息

## Descriptions: at most 100 characters.

about-memory = 我记得的关于你的事
about-memory-save = 告诉我一件要记住的事
about-memory-save-preference = 偏好或近况，例如“叫我小明”或“我搬到上海了”
about-memory-save-where = 我可以在哪里使用（未填则为这里，或你的默认值）
about-memory-save-expires = 经过这段时间后就忘记
about-memory-show = 查看我记得的所有关于你的事
about-memory-search = 搜索你的记忆
about-memory-search-query = 要找什么
about-memory-search-kind = 只找这个类别
about-memory-search-place = 只找属于这个地点的记忆
about-memory-edit = 修改一条记忆的文字或使用范围
about-memory-edit-fact = 输入几个字，再从列表中选择
about-memory-edit-text = 新的文字
about-memory-edit-where = 今后我可以在哪里使用
about-memory-forget = 忘记一条记忆、一个主题，或某个地点的全部记忆
about-memory-forget-fact = 输入几个字，再从列表中选择
about-memory-forget-topic = 关于这个主题的一切（会先列出匹配的项目）
about-memory-forget-place = 属于这个地点的一切（会先请你确认）
about-memory-erase = 清除我持有的所有关于你的数据
about-memory-export = 下载我持有的所有关于你的数据
about-memory-import = 从 privmem、ChatGPT、Claude 或 mem0 导入记忆（不填选项即可粘贴列表）
about-memory-import-file = 导出文件，或每行一条记忆的文本文件
about-memory-import-text = 要导入的文字（代替文件）
about-memory-import-where = 未注明地点的记忆可以在哪里使用（未填则用你的默认值，否则仅限私信）
about-memory-settings = 暂停记忆，或调整使用与保留方式
about-memory-log = 查看谁读取或更改过你的记忆
about-memory-privacy = 了解保存了什么、谁会获取、保留多久
about-memory-admin = 记忆的维护工具，限机器人所有者使用
about-memory-admin-stats = 总数与趋势
about-memory-admin-jobs = 定时任务上次的运行结果
about-memory-admin-verify = 检查所有数据与访问记录
about-memory-admin-erase = 依成员要求清除其记忆
about-memory-admin-erase-user = 选择成员，或粘贴对方的用户 ID
about-knowledge = 我为这个服务器记住的规则与典故
about-knowledge-save = 新增共享记忆（需要“管理服务器”权限）
about-knowledge-save-text = 要记住的内容
about-knowledge-save-scope = 适用于整个服务器（默认）或这个频道
about-knowledge-show = 查看共享记忆
about-knowledge-show-scope = 只看服务器的，或只看这个频道的
about-knowledge-edit = 修改一条共享记忆的文字（需要“管理服务器”权限）
about-knowledge-edit-fact = { about-memory-edit-fact }
about-knowledge-edit-text = { about-memory-edit-text }
about-knowledge-edit-scope = { about-knowledge-forget-scope }
about-knowledge-forget = 忘记一条共享记忆（需要“管理服务器”权限）
about-knowledge-forget-fact = 输入几个字，再从列表中选择
about-knowledge-forget-scope = 只找服务器的，或只找这个频道的
about-knowledge-clear = 清空共享记忆（需要“管理服务器”权限）
about-knowledge-clear-scope = 服务器的（默认）或这个频道的

## Choices.

choice-here = 这里
choice-dm = 仅限私信
choice-everywhere = 所有地方
choice-hour = 1 小时
choice-day = 1 天
choice-week = 1 周
choice-month = 30 天
choice-year = 1 年
choice-name = 称呼
choice-preference = 偏好
choice-background = 背景
choice-server = 这个服务器
choice-channel = 这个频道
