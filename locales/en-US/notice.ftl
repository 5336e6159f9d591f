## The privacy notice.

notice-stored = What is stored
notice-stored-facts = The facts that you save or import, and any that the bot notes for you when you talk to it.
notice-stored-learned = Only if you turn learning on, lasting facts from the messages that you address to the bot, such as mentions, replies and DMs. The rest of a message is not stored, and learning skips the secrets and sensitive topics that it recognises.
notice-stored-about = Your Discord ID and display name, your settings, the days you were last active, and a log of each access.
notice-stored-key = All of it is encrypted. The bot's operator holds the key, so they are able to read it.
notice-used = How it is used
notice-used-places = To fit the bot's replies to you. A fact is used where you told it and in your DMs with the bot, unless you choose another place. The bot may repeat it there in front of others.
notice-used-secrets = Passwords, keys, card and account numbers and national IDs are refused when they are recognised.
notice-sensitive-private = Health, religion, sexuality, politics and money are kept for DMs only unless you choose otherwise, and never sent to an AI model for tidying. Spotting them is best effort.
notice-sensitive-refuse = Health, religion, sexuality, politics and money are refused. Spotting them is best effort.
notice-sensitive-allow = Health, religion, sexuality, politics and money are treated like any other topic.
notice-shared = Who else gets it
notice-shared-discord = Discord carries your commands and the replies, even those that only you can see.
notice-chat-model = Facts that the bot recalls go to the model that it chats with, as do the messages that it answers and those that they reply to: { $model }.
notice-chat-model-unknown = If the bot chats through an AI model, the facts that it recalls go there. The operator has not named one.
notice-merge-none = No model is used to tidy your memory.
notice-merge-ask = Only if you agree, what you save goes with related facts to an AI model that spots what is out of date, with contact details masked: { $models }.
notice-merge-assume = Unless you turn it off in `/memory settings`, what you save goes with related facts to an AI model that spots what is out of date, with contact details masked: { $models }.
notice-merge-chat-ask = With learning on, the parts of your messages that may hold a fact go there too, but only if you agree to that as well.
notice-merge-chat-assume = With learning on, the parts of your messages that may hold a fact go there too.
notice-kept = How long it is kept
notice-kept-inactive = Your memory, and each place's part of it, is erased after { $days ->
        [one] 1 day
       *[other] { $days } days
    } without use, even while it is paused. Using `/memory` counts for all your places.
notice-kept-own = You chose that yourself. This bot's default is { $days ->
        [one] 1 day
       *[other] { $days } days
    }.
notice-kept-retired = Replaced facts are kept for { $days ->
        [one] 1 day
       *[other] { $days } days
    }, so that you can restore them.
notice-kept-departed = A server's facts are destroyed { $days ->
        [one] 1 day
       *[other] { $days } days
    } after the bot is removed from it, if the bot was online to see that.
notice-kept-log = The access log is kept for { $days ->
        [one] 1 day
       *[other] { $days } days
    }, and holds no facts.
notice-kept-backups = Scheduled backups are kept for { $days ->
        [one] 1 day
       *[other] { $days } days
    }, and the newest three until they are replaced. Others stay until the operator deletes them. Erasing makes your part of them unreadable; a single forgotten fact stays in them, but is never restored.
notice-kept-database = After a deletion, encrypted copies can remain for a time in the database server's old rows, logs and replicas.
notice-rights = What you can do
notice-rights-see = See it with `/memory show`, `/memory export` and `/memory log`.
notice-rights-change = Correct it with `/memory edit`, pause it in `/memory settings`, and delete it with `/memory forget` or `/memory erase`.
notice-contact = Send questions and reports to the operator: { $contact }
notice-contact-unknown = The operator has given no contact address; ask whoever added the bot.

## The erasure receipt.

receipt-gone = What is gone
receipt-gone-record = All facts, replaced facts, settings and activity, and the key that encrypted them.
receipt-gone-log = The link to the access log, whose entries no longer name anyone.
receipt-scrub-done = The key's old copies in the database's files.
receipt-scrub-pending = Pending: the key's old copies in the database's files, which are wiped as soon as another program stops reading them.
receipt-scrub-beyond-reach = Encrypted copies in PostgreSQL's dead rows, write-ahead log (WAL) and replicas, until the server clears them.
receipt-nothing = Nothing was stored.
receipt-backups = Backups
receipt-backups-none = privmem has made none.
receipt-backups-pending = Pending: they can still restore this memory until this erasure has reached them, and after that they cannot.
receipt-beyond = What privmem cannot reach
receipt-beyond-discord = Messages and export files on Discord, and copies that were downloaded.
receipt-beyond-models = Anything already sent to an AI model's provider.
receipt-beyond-host = What the bot keeps outside privmem, and copies of its disk.
receipt-id = Done at { $at }. Receipt: `{ $id }`

## The text copy of an export.

copy-intro = Everything held about user { $user }, as of { $at }.
copy-display-name = Discord name:
copy-place = server or chat { $id }
copy-said = said { $at }
copy-replaced = replaced { $at }
copy-sensitive = sensitive
copy-activity = Activity
copy-last-active = Last active on { $day }
copy-merge-models = AI models that may tidy your memory: { $models }
