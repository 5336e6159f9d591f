### Model-written translation.

## Names of commands and options: lower case, no spaces, at most 32 characters.

name-memory = 記憶
name-memory-admin = 記憶管理
name-knowledge = 知識
name-save = 儲存
name-show = 查看
name-search = 搜尋
name-edit = 編輯
name-forget = 忘記
name-erase = 清除
name-export = 匯出
name-import = 匯入
name-settings = 設定
name-log = 紀錄
name-privacy = 隱私
name-stats = 統計
name-jobs = 排程
name-verify = 驗證
name-clear = 清空
name-preference = 內容
name-where = 使用範圍
name-expires = 期限
name-query = 關鍵字
name-kind = 類別
name-place = 地點
name-fact = 項目
name-text = 文字
name-topic = 主題
name-file = 檔案
name-user = 使用者
name-scope = 範圍
command-remember-this = 記住這則訊息

## Descriptions: at most 100 characters.

about-memory = 我記得的關於你的事
about-memory-save = 告訴我一件要記住的事
about-memory-save-preference = 偏好或近況，例如「叫我小明」或「我搬到台中了」
about-memory-save-where = 我可以在哪裡使用（未填則為這裡，或你的預設值）
about-memory-save-expires = 經過這段時間後就忘記
about-memory-show = 查看我記得的所有關於你的事
about-memory-search = 搜尋你的記憶
about-memory-search-query = 要找什麼
about-memory-search-kind = 只找這個類別
about-memory-search-place = 只找屬於這個地點的記憶
about-memory-edit = 修改一則記憶的文字或使用範圍
about-memory-edit-fact = 輸入幾個字，再從清單中選擇
about-memory-edit-text = 新的文字
about-memory-edit-where = 今後我可以在哪裡使用
about-memory-forget = 忘記一則記憶、一個主題，或某個地點的全部記憶
about-memory-forget-fact = 輸入幾個字，再從清單中選擇
about-memory-forget-topic = 關於這個主題的一切（會先列出符合的項目）
about-memory-forget-place = 屬於這個地點的一切（會先請你確認）
about-memory-erase = 清除我持有的所有關於你的資料
about-memory-export = 下載我持有的所有關於你的資料
about-memory-import = 從 privmem、ChatGPT、Claude 或 mem0 匯入記憶（不填選項即可貼上清單）
about-memory-import-file = 匯出檔，或每行一則記憶的文字檔
about-memory-import-text = 要匯入的文字（代替檔案）
about-memory-import-where = 未註明地點的記憶可以在哪裡使用（未填則用你的預設值，否則僅限私訊）
about-memory-settings = 暫停記憶，或調整使用與保留方式
about-memory-log = 查看誰讀取或變更過你的記憶
about-memory-privacy = 了解儲存了什麼、誰會取得、保留多久
about-memory-admin = 記憶的維護工具，限機器人擁有者使用
about-memory-admin-stats = 總數與趨勢
about-memory-admin-jobs = 排程工作上次的執行結果
about-memory-admin-verify = 檢查所有資料與存取紀錄
about-memory-admin-erase = 依成員要求清除其記憶
about-memory-admin-erase-user = 選擇成員，或貼上對方的使用者 ID
about-knowledge = 我為這個伺服器記住的規則與典故
about-knowledge-save = 新增共用記憶（需要「管理伺服器」權限）
about-knowledge-save-text = 要記住的內容
about-knowledge-save-scope = 適用於整個伺服器（預設）或這個頻道
about-knowledge-show = 查看共用記憶
about-knowledge-show-scope = 只看伺服器的，或只看這個頻道的
about-knowledge-edit = 修改一則共用記憶的文字（需要「管理伺服器」權限）
about-knowledge-edit-fact = { about-memory-edit-fact }
about-knowledge-edit-text = { about-memory-edit-text }
about-knowledge-edit-scope = { about-knowledge-forget-scope }
about-knowledge-forget = 忘記一則共用記憶（需要「管理伺服器」權限）
about-knowledge-forget-fact = 輸入幾個字，再從清單中選擇
about-knowledge-forget-scope = 只找伺服器的，或只找這個頻道的
about-knowledge-clear = 清空共用記憶（需要「管理伺服器」權限）
about-knowledge-clear-scope = 伺服器的（預設）或這個頻道的

## Choices.

choice-here = 這裡
choice-dm = 僅限私訊
choice-everywhere = 所有地方
choice-hour = 1 小時
choice-day = 1 天
choice-week = 1 週
choice-month = 30 天
choice-year = 1 年
choice-name = 稱呼
choice-preference = 偏好
choice-background = 背景
choice-server = 這個伺服器
choice-channel = 這個頻道
