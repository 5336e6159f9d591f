### Model-written translation.

demo-running = 使い捨てのストアでデモを起動しました。開いてください:
demo-stop = Ctrl-C で終了し、ストアを削除します。
demo-go = { $room } へ
demo-welcome-1 = **privmem のデモへようこそ**
    あなたは Alice です。下に `/` と入力して試してください:
    1. `/memory save`「東京に住んでいます」、続けて「大阪に引っ越しました」
    2. `/memory save`「喘息があります」や「パスワードは hunter2 です」
    3. `/memory show` を実行し、Bob でも実行（上の **Viewing as**）
    4. `/knowledge save`「金曜日はゲームの日」
demo-welcome-2 = **ここは別のサーバーです**
    `/memory show` を実行して **ここでボットに見える内容** を押してください。**どこでも使う** を選ばない限り、Tea House で伝えたことは含まれません。
demo-welcome-3 = **ここは Alice とボットの DM です**
    すべての記憶が使われます。`/memory log`、`/memory export`、`/memory erase` を試してください。Alice はボットのオーナーなので `/memory-admin stats` も使えます。
