demo-running = The demo is running on a throwaway store. Open:
demo-stop = Press Ctrl-C to stop it and delete the store.
demo-go = Go to { $room }
demo-welcome-1 = **Welcome to the privmem demo.** You are Alice, and no LLM is running.
    1. Press **Turn on learning from chat**, and send "@privmem hi! I live in Paris, any tips for the weekend?"
    2. Send "@privmem btw I moved to Berlin last week, anyway what's a good ramen place?"
    3. Press **Memory updated**, and again as Bob (**Viewing as**, at the top)
    4. Type `/` for `/memory show`, or `/memory save` "I have asthma" or "My password is hunter2"
demo-welcome-2 = **This is a second server.** Run `/memory show` and press **What the bot sees here**: what you said in Tea House is missing, unless you chose **Use everywhere**.
demo-welcome-3 = **This is Alice's DM with the bot**, where all her facts may be used. Try `/memory log`, `/memory export` and `/memory erase`. She owns the bot, so `/memory-admin stats` works too.
