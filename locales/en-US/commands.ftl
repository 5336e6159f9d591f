## Names of commands and options: lower case, no spaces, at most 32 characters.

name-memory = memory
name-memory-admin = memory-admin
name-knowledge = knowledge
name-save = save
name-show = show
name-search = search
name-edit = edit
name-forget = forget
name-erase = erase
name-export = export
name-import = import
name-settings = settings
name-log = log
name-privacy = privacy
name-stats = stats
name-jobs = jobs
name-verify = verify
name-clear = clear
name-preference = preference
name-where = where
name-expires = expires
name-query = query
name-kind = kind
name-place = place
name-fact = fact
name-text = text
name-topic = topic
name-file = file
name-user = user
name-scope = scope

## Right-click commands: at most 32 characters.

command-remember-this = Remember this

## Descriptions: at most 100 characters.

about-memory = What I remember about you
about-memory-save = Tell me something to remember about you
about-memory-save-preference = A preference or a fact, such as "Call me Sam" or "I moved to Berlin"
about-memory-save-where = Where I may use it (if left out: here, or your default)
about-memory-save-expires = Forget it after this long
about-memory-show = See everything I remember about you
about-memory-search = Search your memory
about-memory-search-query = What to look for
about-memory-search-kind = Only this kind of fact
about-memory-search-place = Only facts kept for this place
about-memory-edit = Reword a fact, or change where I may use it
about-memory-edit-fact = Start typing, and pick the fact from the list
about-memory-edit-text = The new wording
about-memory-edit-where = Where I may use it from now on
about-memory-forget = Forget one fact, a topic, or all of one place
about-memory-forget-fact = Start typing, and pick the fact from the list
about-memory-forget-topic = Everything about this (you see the matches first)
about-memory-forget-place = Everything kept for this place (you confirm first)
about-memory-erase = Erase everything I hold about you
about-memory-export = Download everything I hold about you
about-memory-import = Bring in memories from ChatGPT, Claude or a bot: paste or attach
about-memory-import-file = An export, or a text file with one fact on each line
about-memory-import-text = Text to import instead of a file
about-memory-import-where = Where I may use facts that name no place (if left out: your default, or DMs only)
about-memory-settings = Pause your memory, or change how it is used and kept
about-memory-log = See who read or changed your memory
about-memory-privacy = Read what is stored, who gets it, and for how long
about-memory-admin = Upkeep of the memory, for the bot's owner
about-memory-admin-stats = Totals and trends
about-memory-admin-jobs = How the scheduled jobs last ran
about-memory-admin-verify = Check every record and the access log
about-memory-admin-erase = Erase a member's memory at their request
about-memory-admin-erase-user = Pick them, or paste their user ID
about-knowledge = House rules and lore that I remember for this server
about-knowledge-save = Add to the shared memory (needs Manage Server)
about-knowledge-save-text = What to remember
about-knowledge-save-scope = For the whole server (if left out) or this channel
about-knowledge-show = See the shared memory
about-knowledge-show-scope = Only the server's, or only this channel's
about-knowledge-edit = Reword one shared fact (needs Manage Server)
about-knowledge-edit-fact = { about-memory-edit-fact }
about-knowledge-edit-text = { about-memory-edit-text }
about-knowledge-edit-scope = { about-knowledge-forget-scope }
about-knowledge-forget = Forget one shared fact (needs Manage Server)
about-knowledge-forget-fact = Start typing, and pick the fact from the list
about-knowledge-forget-scope = Only the server's, or only this channel's
about-knowledge-clear = Clear the shared memory (needs Manage Server)
about-knowledge-clear-scope = The server's (if left out) or this channel's

## Choices.

choice-here = Here
choice-dm = DMs only
choice-everywhere = Everywhere
choice-hour = 1 hour
choice-day = 1 day
choice-week = 1 week
choice-month = 30 days
choice-year = 1 year
choice-name = Names
choice-preference = Preferences
choice-background = Background
choice-server = This server
choice-channel = This channel
