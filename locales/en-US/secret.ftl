secret-password = That looks like a password, PIN or recovery code, which I never keep; say it again without that part.
secret-key = That looks like an API key or access token, which I never keep; leave it out, and replace it if it is real.
secret-discord-token = That looks like a Discord token or webhook link, which I never keep; leave it out, and reset it if it is real.
secret-private-key = That looks like a private key or a wallet's recovery phrase, which I never keep; say it again without that part.
secret-card = That looks like a payment card's number or security code, which I never keep; say it again without that part.
secret-bank-account = That looks like an IBAN or a bank account number, which I never keep; say it again without that part.
secret-national-id = That looks like a national ID, passport or licence number, which I never keep; say it again without that part.
