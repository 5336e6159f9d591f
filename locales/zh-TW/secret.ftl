secret-password = 這看起來像密碼、PIN 碼或復原碼，我不會保存這類資料；請刪掉那部分再說一次。
secret-key = 這看起來像 API 金鑰或存取權杖，我不會保存這類資料；請刪掉它，如果是真的也請立即更換。
secret-discord-token = 這看起來像 Discord 權杖或 Webhook 連結，我不會保存這類資料；請刪掉它，如果是真的也請立即重設。
secret-private-key = 這看起來像私密金鑰或錢包助記詞，我不會保存這類資料；請刪掉那部分再說一次。
secret-card = 這看起來像付款卡的卡號或安全碼，我不會保存這類資料；請刪掉那部分再說一次。
secret-bank-account = 這看起來像 IBAN 或銀行帳號，我不會保存這類資料；請刪掉那部分再說一次。
secret-national-id = 這看起來像身分證、護照或駕照號碼，我不會保存這類資料；請刪掉那部分再說一次。
