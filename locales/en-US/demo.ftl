demo-running = The demo is running on a throwaway store. Open:
demo-stop = Press Ctrl-C to stop it and delete the store.
demo-go = Go to { $room }
demo-welcome-1 = **Welcome to the privmem demo.** You are Alice. Type `/` below, and try:
    1. `/memory save` "I live in Paris", and then "I moved to Berlin"
    2. `/memory save` "I have asthma", or "My password is hunter2"
    3. `/memory show`, and again as Bob (**Viewing as**, at the top)
    4. `/knowledge save` "Game night is on Friday"
demo-welcome-2 = **This is a second server.** Run `/memory show` and press **What the bot sees here**: what you said in Tea House is missing, unless you chose **Use everywhere**.
demo-welcome-3 = **This is Alice's DM with the bot**, where all her facts may be used. Try `/memory log`, `/memory export` and `/memory erase`. She owns the bot, so `/memory-admin stats` works too.
