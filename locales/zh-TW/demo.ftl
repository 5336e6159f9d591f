### Model-written translation.

demo-running = 示範已啟動，使用的是暫時的儲存區。請開啟：
demo-stop = 按 Ctrl-C 即可結束並刪除儲存區。
demo-go = 前往 { $room }
demo-welcome-1 = **歡迎來到 privmem 示範**
    你是 Alice，這裡沒有執行任何 LLM。
    1. 按下 **開啟從聊天中學習**，然後傳送「@privmem 我住在台北，週末有什麼推薦嗎？」
    2. 傳送「@privmem 對了，我搬到台中了，有推薦的拉麵店嗎？」
    3. 按下 **記憶已更新**，再切換成 Bob 按一次（上方的 **Viewing as**）
    4. 輸入 `/` 執行 `/memory show`，或 `/memory save`「我有氣喘」或「我的密碼是 hunter2」
demo-welcome-2 = **這是另一個伺服器**
    執行 `/memory show` 並按下 **機器人在這裡看到的內容**：除非你選了 **在所有地方使用**，否則在 Tea House 說的話不會出現。
demo-welcome-3 = **這是 Alice 與機器人的私訊**
    她的所有記憶都能在這裡使用。試試 `/memory log`、`/memory export` 和 `/memory erase`。她是機器人的擁有者，所以也能用 `/memory-admin stats`。
