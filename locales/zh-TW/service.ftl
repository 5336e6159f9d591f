## Tokens, and the service that other programs call.

role-token = 程式「{ $name }」
notice-shared-programs = 管理者連接的程式（如果有），各自只限於獲准的地點，存取紀錄會列出其名稱。除非你暫停或關閉學習，這些程式也可能從你對它說的話中學習。
error-bad-token = 權杖缺漏、不存在或已撤銷；請以「Authorization: Bearer TOKEN」傳送由 `privmem tokens create` 建立的權杖。
error-bad-token-name = 權杖名稱最多 32 個字元，只能使用英文字母、數字、句點、連字號與底線，且速率必須大於零。
error-token-exists = 已有同名的權杖；請先撤銷它，或改用其他名稱。
error-unknown-token = 沒有這個名稱的權杖，因此沒有撤銷任何權杖；請用 `privmem tokens list` 查看名稱。
error-beyond-reach = 這個權杖無權使用該地點、對象或操作；請向管理者索取有權限的權杖。
error-which-place = 這個權杖可用於多個地點；請在呼叫中指定一個，或改用單一地點的權杖。
error-which-user = 這個權杖不限於單一使用者；請在呼叫中指定使用者，或改用以 --user 建立的權杖。
error-kept-for-everywhere = 這則記憶由本人保存給所有地點，無法從這裡更改；本人可用 /memory 更改。
error-bad-request = 請求的這些部分無效：{ $fields }；請以 application/json 傳送，ID 使用字串，只包含該呼叫的欄位且不超過上限（見 /openapi.json）。
error-no-route = 沒有這個路徑，或它使用其他方法；請參閱 /openapi.json。
error-body-too-large = 請求超過 { $limit } 位元組；請分批傳送。
error-unsupported = privmem 不支援 mem0 API 的這個部分，因此沒有執行任何操作：{ $what }。
error-unexpected = 發生未預期的錯誤；管理者可在服務的記錄中查看位置。
