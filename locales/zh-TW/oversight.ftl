### Model-written translation.

## Settings and consent.

settings-title = 設定
settings-active = 記憶：**使用中**
settings-paused = 記憶：**已暫停**（不使用也不新增，保留期限到了仍會清除）
settings-learning-on = 從聊天中學習已**開啟**。
settings-learning-unchosen = 你**尚未選擇**是否從聊天中學習。開啟之前我不會學習；但在你關閉之前，管理者連接的程式可能從你對它說的話中學習。
settings-learning-off = 從聊天中學習已**關閉**。
settings-chat-sent = 你傳給我的訊息會有一部分**傳送**給它。
settings-chat-unsent = 你的訊息**不會傳送**給它。
learning-offer = 也要讓我從聊天中學習嗎？
learning-title = 已開啟從聊天中學習
learning-body = 開啟學習後，你提及我、回覆我或私訊我時，我會記下其中長期有效的事，並顯示可讓你復原的 **記憶已更新** 按鈕。
settings-place = 新記憶的預設使用範圍：**{ $place }**
settings-retention = 連續 **{ $days } 天** 未使用就會清除。
settings-lapse = 如果你在 { $at } 之前沒有使用 `/memory`，我會銷毀這段期間內未曾取用過的各伺服器與私訊記憶。暫停也不會停止倒數。
error-retention-waiting = 這份記憶可能有一部分已超過保留期限，在管理者用 `privmem jobs run` 確認時鐘與政策之前無法變更；你仍然可以全部清除。
settings-retention-default = { $days } 天（這個機器人的預設值）
settings-model-on = 由 AI 模型協助整理：**已同意**
settings-model-off = 由 AI 模型協助整理：**關閉**
settings-model-which = 模型：
settings-no-record = 目前沒有儲存你的任何資料。變更設定後，會連同你的 ID 一起儲存。
consent-title = 可以讓 AI 模型協助整理你的記憶嗎？
consent-body = 如果你同意，你儲存的內容和相關記憶會傳送給以下模型，用來找出過時的記憶：
consent-body-chat = 如果你同意，**你傳給我的訊息**中可能值得記住的部分，以及你儲存的內容，會連同相關記憶傳送給以下模型，用來挑出該記的事並找出過時的記憶：
consent-scope = 這項同意只涵蓋整理；機器人聊天所用的模型請見 `/memory privacy`。聯絡資訊會先遮蔽，不同意也能照常儲存。你隨時可以在 `/memory settings` 更改。
consent-noted = 知道了
consent-change = 你可以在 `/memory settings` 更改。

## The access log. A line reads: time, role, action, place.

log-title = 存取紀錄
log-empty = 沒有人讀取或變更過你的資料。
role-person = 你
role-bot = 機器人
role-owner = 機器人擁有者
role-operator = 管理者
role-job = 排程工作
role-model = 模型
action-save = 儲存了記憶
action-learn = 從訊息中學到了記憶
action-edit = 編輯了記憶
action-forget = 刪除了記憶
action-undo = 復原了變更
action-restore = 還原了記憶
action-retire = 停用了一則記憶
action-settle = 確認了一則記憶是否仍然屬實
action-import = 匯入了記憶
action-pause = 暫停了記憶
action-resume = 恢復了記憶
action-configure = 變更了設定
action-expire = 銷毀了過期的記憶
action-erase = 清除了全部記憶
action-show = 查看了記憶
action-search = 搜尋了記憶
action-recall = 取用了記憶
action-preview = 預覽了匯入
action-log = 查看了存取紀錄
action-export = 匯出了記憶
action-send = 收到了要整理的記憶
privacy-title = 隱私權說明

## For the bot's owner.

stats-title = 記憶統計
stats-people = 人數：**{ $people }** · 伺服器與頻道：**{ $shared }**
stats-facts = 稱呼：**{ $name }** · 偏好：**{ $preference }** · 背景：**{ $background }**
stats-model = 近 30 天由模型整理的比例：**{ $percent }%**
stats-damaged = 損毀的資料：**{ $count }**
stats-days = 最近幾天
stats-day = { $day } · 儲存：{ $saves } · 讀取：{ $reads }
jobs-title = 排程工作
jobs-none = 尚未執行過任何工作。
job-off = 尚未設定
job-ok = 正常
job-halted = 已中止，等待處理
job-failed = 失敗
job-busy = 正在執行
job-retention = 刪除過期資料
job-retention-erased = 已清除的整份記憶：{ $count }
job-retention-facts = 已刪除的記憶：{ $count }
job-retention-damaged = 損毀的紀錄：{ $count }
job-access-log = 維護存取紀錄
job-access-log-sealed = 已加上防竄改保護：{ $count }
job-access-log-pruned = 已刪除的舊項目：{ $count }
job-ledgers = 將刪除套用到備份
job-ledgers-waiting = 等待中的備份資料夾：{ $count }
job-backups = 建立備份
job-backups-made = 已建立：{ $count }
job-backups-pruned = 已刪除的舊備份：{ $count }
job-backups-damaged = 損毀的紀錄：{ $count }
verify-ok = 一切完好
verify-failed = 發現問題
verify-checked = 已檢查資料：**{ $records }** · 已檢查紀錄：**{ $entries }**
admin-erase-title = 要清除這位成員的記憶嗎？
admin-erase-body = 這會銷毀 **{ $name }**（`{ $id }`）的所有資料，而且無法復原。
admin-erased = 已清除：**{ $name }**（`{ $id }`）
admin-nobody-title = 沒有清除任何人
admin-nobody-body = 這個機器人沒有 **{ $name }**（`{ $id }`）的資料，因此沒有收據。請確認成員與機器人是否正確。
