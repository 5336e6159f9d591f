### Model-written translation.

## The privacy notice.

notice-stored = 保存的内容
notice-stored-facts = 你保存或导入的记忆，以及机器人在对话中为你记下的事。
notice-stored-learned = 只有在你开启学习后，才会从你对机器人说的消息（例如提及、回复与私信）中记下长期有效的事。消息的其余部分不会保存，学习时也会略过识别出的机密与敏感话题。
notice-stored-about = 你的 Discord ID 与显示名称、设置、最后活动日期，以及每次访问的记录。
notice-stored-key = 所有数据都经过加密。密钥由机器人的管理者保管，因此对方有能力读取。
notice-used = 使用方式
notice-used-places = 用来让机器人的回复更适合你。除非你另外指定，每条记忆只用在你说出它的地方，以及你与机器人的私信；机器人可能在那里当着别人的面提起。
notice-used-secrets = 识别出的密码、密钥、卡号、账号与身份证号一律拒绝保存。
notice-sensitive-private = 健康、宗教、性取向、政治与财务话题仅限私信使用（除非你另外指定），也不会发送给整理记忆的 AI 模型。这类话题未必都能识别出来。
notice-sensitive-refuse = 健康、宗教、性取向、政治与财务话题一律拒绝保存。这类话题未必都能识别出来。
notice-sensitive-allow = 健康、宗教、性取向、政治与财务话题的处理方式与其他话题相同。
notice-shared = 还有谁会获取
notice-shared-discord = 你的命令与回复都会经过 Discord，包括只有你看得到的消息。
notice-chat-model = 机器人调用的记忆、它所回答的消息及其回复链，会发送给它聊天所用的模型：{ $model }。
notice-chat-model-unknown = 如果机器人通过 AI 模型聊天，它调用的记忆会发送给该模型。管理者并未注明是哪个模型。
notice-merge-none = 整理记忆时不使用任何模型。
notice-merge-ask = 只有在你同意后，你保存的内容与相关记忆才会在隐去联系方式后发送给用来找出过时内容的 AI 模型：{ $models }。
notice-merge-assume = 除非你在 `/memory settings` 关闭，你保存的内容与相关记忆会在隐去联系方式后发送给用来找出过时内容的 AI 模型：{ $models }。
notice-merge-chat-ask = 开启学习后，消息中可能值得记住的部分也会发送给整理记忆的 AI 模型，但必须另外经过你的同意。
notice-merge-chat-assume = 开启学习后，消息中可能值得记住的部分也会发送给整理记忆的 AI 模型。
notice-kept = 保留期限
notice-kept-inactive = 你的记忆连续 { $days } 天未使用就会清除，各地点分别计算，暂停期间也照常计算。使用 `/memory` 算作在所有地点都使用过。
notice-kept-own = 这是你自己选的期限。这个机器人的默认值是 { $days } 天。
notice-kept-retired = 被取代的记忆会保留 { $days } 天，方便你还原。
notice-kept-departed = 机器人被移出服务器 { $days } 天后，该服务器的记忆就会销毁（仅限被移出时机器人在线）。
notice-kept-log = 访问记录保留 { $days } 天，其中不含记忆内容。
notice-kept-backups = 定时备份保留 { $days } 天（最新的三份保留到被取代为止），其他备份则保留到管理者删除为止。全部清除后，备份中属于你的部分将无法读取；个别忘记的记忆仍留在备份中，但不会被还原。
notice-kept-database = 删除之后，加密的副本仍可能在数据库服务器的旧数据行、日志与副本中留存一段时间。
notice-rights = 你可以做的事
notice-rights-see = 用 `/memory show`、`/memory export` 与 `/memory log` 查看。
notice-rights-change = 用 `/memory edit` 更正、在 `/memory settings` 暂停、用 `/memory forget` 或 `/memory erase` 删除。
notice-contact = 如有疑问或要反馈问题，请联系管理者：{ $contact }
notice-contact-unknown = 管理者没有提供联系方式，请询问加入这个机器人的人。

## The erasure receipt.

receipt-gone = 已清除的内容
receipt-gone-record = 所有记忆、被取代的记忆、设置与活动数据，以及加密它们的密钥。
receipt-gone-log = 与访问记录的关联；那些记录已无法对应到任何人。
receipt-scrub-done = 数据库文件中该密钥的旧副本。
receipt-scrub-pending = 尚待完成：数据库文件中该密钥的旧副本，会在其他程序停止读取后立即抹除。
receipt-scrub-beyond-reach = PostgreSQL 的废弃数据行、预写式日志（WAL）与副本中的加密副本，要等服务器自行清理。
receipt-nothing = 原本就没有保存任何数据。
receipt-backups = 备份
receipt-backups-none = privmem 没有为这个存储区创建过备份。
receipt-backups-pending = 尚待完成：在这次清除应用到备份之前，仍可还原这份记忆；之后就无法还原。
receipt-beyond = privmem 无法触及的部分
receipt-beyond-discord = Discord 上的消息与导出文件，以及已下载的副本。
receipt-beyond-models = 已发送给 AI 模型提供商的内容。
receipt-beyond-host = 机器人在 privmem 以外保存的数据，以及其磁盘的副本。
receipt-id = 清除时间：{ $at }。回执：`{ $id }`

## The text copy of an export.

copy-intro = 用户 { $user } 的所有数据，截至 { $at }。
copy-display-name = Discord 名称：
copy-place = 服务器或聊天 { $id }
copy-said = 记于 { $at }
copy-replaced = 于 { $at } 被取代
copy-sensitive = 敏感
copy-activity = 活动
copy-last-active = 最后活动日期：{ $day }
copy-merge-models = 可整理记忆的 AI 模型：{ $models }
