secret-password = 这看起来像密码、PIN 码或恢复码，我不会保存这类信息；请删掉那部分再说一次。
secret-key = 这看起来像 API 密钥或访问令牌，我不会保存这类信息；请删掉它，如果是真的也请立即更换。
secret-discord-token = 这看起来像 Discord 令牌或 Webhook 链接，我不会保存这类信息；请删掉它，如果是真的也请立即重置。
secret-private-key = 这看起来像私钥或钱包助记词，我不会保存这类信息；请删掉那部分再说一次。
secret-card = 这看起来像银行卡的卡号或安全码，我不会保存这类信息；请删掉那部分再说一次。
secret-bank-account = 这看起来像 IBAN 或银行账号，我不会保存这类信息；请删掉那部分再说一次。
secret-national-id = 这看起来像身份证、护照或驾照号码，我不会保存这类信息；请删掉那部分再说一次。
