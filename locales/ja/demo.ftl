### Model-written translation.

demo-running = 使い捨てのストアでデモを起動しました。開いてください:
demo-stop = Ctrl-C で終了し、ストアを削除します。
demo-go = { $room } へ
demo-welcome-1 = **privmem のデモへようこそ**
    あなたは Alice です。LLM は動いていません。
    1. **会話からの学習をオンにする** を押し、「@privmem 東京に住んでいます。週末のおすすめは？」と送信
    2. 「@privmem 大阪に引っ越しました。おすすめのラーメン屋は？」と送信
    3. **記憶を更新しました** を押し、Bob でも押す（上の **Viewing as**）
    4. `/` と入力して `/memory show`、または `/memory save`「喘息があります」や「パスワードは hunter2 です」
demo-welcome-2 = **ここは別のサーバーです**
    `/memory show` を実行して **ここでボットに見える内容** を押してください。**どこでも使う** を選ばない限り、Tea House で伝えたことは含まれません。
demo-welcome-3 = **ここは Alice とボットの DM です**
    すべての記憶が使われます。`/memory log`、`/memory export`、`/memory erase` を試してください。Alice はボットのオーナーなので `/memory-admin stats` も使えます。
