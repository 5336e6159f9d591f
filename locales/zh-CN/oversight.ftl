### Model-written translation.

## Settings and consent.

settings-title = 设置
settings-active = 记忆：**使用中**
settings-paused = 记忆：**已暂停**（不使用也不新增，保留期限到了仍会清除）
settings-learning-on = 从聊天中学习已**开启**。
settings-learning-unchosen = 你**尚未选择**是否从聊天中学习。开启之前我不会学习；但在你关闭之前，管理者连接的程序可能从你对它说的话中学习。
settings-learning-off = 从聊天中学习已**关闭**。
settings-chat-sent = 你发给我的消息会有一部分**发送**给它。
settings-chat-unsent = 你的消息**不会发送**给它。
learning-offer = 也要让我从聊天中学习吗？
learning-title = 已开启从聊天中学习
learning-body = 开启学习后，你提及我、回复我或私信我时，我会记下其中长期有效的事，并显示可让你撤销的 **记忆已更新** 按钮。
settings-place = 新记忆的默认使用范围：**{ $place }**
settings-retention = 连续 **{ $days } 天** 未使用就会清除。
settings-lapse = 如果你在 { $at } 之前没有使用 `/memory`，我会销毁这段时间内未曾取用过的各服务器与私信记忆。暂停也不会停止倒计时。
error-retention-waiting = 这份记忆可能有一部分已超过保留期限，在管理者用 `privmem jobs run` 确认时钟与政策之前无法更改；你仍然可以全部清除。
settings-retention-default = { $days } 天（这个机器人的默认值）
settings-model-on = 由 AI 模型协助整理：**已同意**
settings-model-off = 由 AI 模型协助整理：**关闭**
settings-model-which = 模型：
settings-no-record = 目前没有保存你的任何数据。更改设置后，会连同你的 ID 一起保存。
consent-title = 可以让 AI 模型协助整理你的记忆吗？
consent-body = 如果你同意，你保存的内容和相关记忆会发送给以下模型，用来找出过时的记忆：
consent-body-chat = 如果你同意，**你发给我的消息**中可能值得记住的部分，以及你保存的内容，会连同相关记忆发送给以下模型，用来挑出该记的事并找出过时的记忆：
consent-scope = 这项同意只涵盖整理；机器人聊天所用的模型请见 `/memory privacy`。联系方式会先隐去，不同意也能照常保存。你随时可以在 `/memory settings` 更改。
consent-noted = 知道了
consent-change = 你可以在 `/memory settings` 更改。

## The access log. A line reads: time, role, action, place.

log-title = 访问记录
log-empty = 没有人读取或更改过你的数据。
role-person = 你
role-bot = 机器人
role-owner = 机器人所有者
role-operator = 管理者
role-job = 定时任务
role-model = 模型
action-save = 保存了记忆
action-learn = 从消息中学到了记忆
action-edit = 编辑了记忆
action-forget = 删除了记忆
action-undo = 撤销了更改
action-restore = 还原了记忆
action-retire = 停用了一条记忆
action-settle = 确认了一条记忆是否仍然属实
action-import = 导入了记忆
action-pause = 暂停了记忆
action-resume = 恢复了记忆
action-configure = 更改了设置
action-expire = 销毁了过期的记忆
action-erase = 清除了全部记忆
action-show = 查看了记忆
action-search = 搜索了记忆
action-recall = 调用了记忆
action-preview = 预览了导入
action-log = 查看了访问记录
action-export = 导出了记忆
action-send = 收到了要整理的记忆
privacy-title = 隐私说明

## For the bot's owner.

stats-title = 记忆统计
stats-people = 人数：**{ $people }** · 服务器与频道：**{ $shared }**
stats-facts = 称呼：**{ $name }** · 偏好：**{ $preference }** · 背景：**{ $background }**
stats-model = 近 30 天由模型整理的比例：**{ $percent }%**
stats-damaged = 损坏的数据：**{ $count }**
stats-days = 最近几天
stats-day = { $day } · 保存：{ $saves } · 读取：{ $reads }
jobs-title = 定时任务
jobs-none = 尚未运行过任何任务。
job-off = 尚未设置
job-ok = 正常
job-halted = 已中止，等待处理
job-failed = 失败
job-busy = 正在运行
job-retention = 删除过期数据
job-retention-erased = 已清除的整份记忆：{ $count }
job-retention-facts = 已删除的记忆：{ $count }
job-retention-damaged = 损坏的记录：{ $count }
job-access-log = 维护访问记录
job-access-log-sealed = 已加上防篡改保护：{ $count }
job-access-log-pruned = 已删除的旧条目：{ $count }
job-ledgers = 将删除应用到备份
job-ledgers-waiting = 等待中的备份文件夹：{ $count }
job-backups = 创建备份
job-backups-made = 已创建：{ $count }
job-backups-pruned = 已删除的旧备份：{ $count }
job-backups-damaged = 损坏的记录：{ $count }
verify-ok = 一切完好
verify-failed = 发现问题
verify-checked = 已检查数据：**{ $records }** · 已检查记录：**{ $entries }**
admin-erase-title = 要清除这位成员的记忆吗？
admin-erase-body = 这会销毁 **{ $name }**（`{ $id }`）的所有数据，而且无法撤销。
admin-erased = 已清除：**{ $name }**（`{ $id }`）
admin-nobody-title = 没有清除任何人
admin-nobody-body = 这个机器人没有 **{ $name }**（`{ $id }`）的数据，因此没有回执。请确认成员与机器人是否正确。
