### Model-written translation.

## The privacy notice.

notice-stored = 儲存的內容
notice-stored-facts = 你儲存或匯入的記憶，以及機器人在對話中為你記下的事。
notice-stored-learned = 只有在你開啟學習後，才會從你對機器人說的訊息（例如提及、回覆與私訊）中記下長期有效的事。訊息的其餘部分不會儲存，學習時也會略過辨識出的機密與敏感話題。
notice-stored-about = 你的 Discord ID 與顯示名稱、設定、最後活動日期，以及每次存取的紀錄。
notice-stored-key = 所有資料都經過加密。金鑰由機器人的管理者保管，因此對方有能力讀取。
notice-used = 使用方式
notice-used-places = 用來讓機器人的回覆更適合你。除非你另外指定，每則記憶只用在你說出它的地方，以及你與機器人的私訊；機器人可能在那裡當著別人的面提起。
notice-used-secrets = 辨識出的密碼、金鑰、卡號、帳號與身分證號一律拒絕儲存。
notice-sensitive-private = 健康、宗教、性傾向、政治與財務話題僅限私訊使用（除非你另外指定），也不會傳送給整理記憶的 AI 模型。這類話題未必都能辨識出來。
notice-sensitive-refuse = 健康、宗教、性傾向、政治與財務話題一律拒絕儲存。這類話題未必都能辨識出來。
notice-sensitive-allow = 健康、宗教、性傾向、政治與財務話題的處理方式與其他話題相同。
notice-shared = 還有誰會取得
notice-shared-discord = 你的指令與回覆都會經過 Discord，包括只有你看得到的訊息。
notice-chat-model = 機器人取用的記憶、它所回答的訊息及其回覆串，會傳送給它聊天所用的模型：{ $model }。
notice-chat-model-unknown = 如果機器人透過 AI 模型聊天，它取用的記憶會傳送給該模型。管理者並未註明是哪個模型。
notice-merge-none = 整理記憶時不使用任何模型。
notice-merge-ask = 只有在你同意後，你儲存的內容與相關記憶才會在遮蔽聯絡資訊後傳送給用來找出過時內容的 AI 模型：{ $models }。
notice-merge-assume = 除非你在 `/memory settings` 關閉，你儲存的內容與相關記憶會在遮蔽聯絡資訊後傳送給用來找出過時內容的 AI 模型：{ $models }。
notice-merge-chat-ask = 開啟學習後，訊息中可能值得記住的部分也會傳送給整理記憶的 AI 模型，但必須另外經過你的同意。
notice-merge-chat-assume = 開啟學習後，訊息中可能值得記住的部分也會傳送給整理記憶的 AI 模型。
notice-kept = 保留期限
notice-kept-inactive = 你的記憶連續 { $days } 天未使用就會清除，各地點分別計算，暫停期間也照常計算。使用 `/memory` 視為在所有地點都使用過。
notice-kept-own = 這是你自己選的期限。這個機器人的預設值是 { $days } 天。
notice-kept-retired = 被取代的記憶會保留 { $days } 天，方便你還原。
notice-kept-departed = 機器人被移出伺服器 { $days } 天後，該伺服器的記憶就會銷毀（僅限被移出時機器人在線上）。
notice-kept-log = 存取紀錄保留 { $days } 天，其中不含記憶內容。
notice-kept-backups = 排程備份保留 { $days } 天（最新的三份保留到被取代為止），其他備份則保留到管理者刪除為止。全部清除後，備份中屬於你的部分將無法讀取；個別忘記的記憶仍留在備份中，但不會被還原。
notice-kept-database = 刪除之後，加密的副本仍可能在資料庫伺服器的舊資料列、日誌與複本中留存一段時間。
notice-rights = 你可以做的事
notice-rights-see = 用 `/memory show`、`/memory export` 與 `/memory log` 查看。
notice-rights-change = 用 `/memory edit` 更正、在 `/memory settings` 暫停、用 `/memory forget` 或 `/memory erase` 刪除。
notice-contact = 如有疑問或要回報問題，請聯絡管理者：{ $contact }
notice-contact-unknown = 管理者沒有提供聯絡方式，請詢問加入這個機器人的人。

## The erasure receipt.

receipt-gone = 已清除的內容
receipt-gone-record = 所有記憶、被取代的記憶、設定與活動資料，以及加密它們的金鑰。
receipt-gone-log = 與存取紀錄的關聯；那些紀錄已無法對應到任何人。
receipt-scrub-done = 資料庫檔案中該金鑰的舊副本。
receipt-scrub-pending = 尚待完成：資料庫檔案中該金鑰的舊副本，會在其他程式停止讀取後立即抹除。
receipt-scrub-beyond-reach = PostgreSQL 的廢棄資料列、預寫式日誌（WAL）與複本中的加密副本，要等伺服器自行清理。
receipt-nothing = 原本就沒有儲存任何資料。
receipt-backups = 備份
receipt-backups-none = privmem 沒有為這個儲存區建立過備份。
receipt-backups-pending = 尚待完成：在這次清除套用到備份之前，仍可還原這份記憶；之後就無法還原。
receipt-beyond = privmem 無法觸及的部分
receipt-beyond-discord = Discord 上的訊息與匯出檔，以及已下載的副本。
receipt-beyond-models = 已傳送給 AI 模型供應商的內容。
receipt-beyond-host = 機器人在 privmem 以外保存的資料，以及其磁碟的副本。
receipt-id = 清除時間：{ $at }。收據：`{ $id }`

## The text copy of an export.

copy-intro = 使用者 { $user } 的所有資料，截至 { $at }。
copy-display-name = Discord 名稱：
copy-place = 伺服器或聊天室 { $id }
copy-said = 記於 { $at }
copy-replaced = 於 { $at } 被取代
copy-sensitive = 敏感
copy-activity = 活動
copy-last-active = 最後活動日期：{ $day }
copy-merge-models = 可整理記憶的 AI 模型：{ $models }
