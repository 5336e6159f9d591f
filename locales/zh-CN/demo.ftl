### Model-written translation.

demo-running = 演示已启动，使用的是暂时的存储区。请打开：
demo-stop = 按 Ctrl-C 即可结束并删除存储区。
demo-go = 前往 { $room }
demo-welcome-1 = **欢迎来到 privmem 演示**
    你是 Alice，这里没有运行任何 LLM。
    1. 按下 **开启从聊天中学习**，然后发送“@privmem 我住在北京，周末有什么推荐吗？”
    2. 发送“@privmem 对了，我搬到上海了，有推荐的拉面店吗？”
    3. 按下 **记忆已更新**，再切换成 Bob 按一次（上方的 **Viewing as**）
    4. 输入 `/` 运行 `/memory show`，或 `/memory save`“我有哮喘”或“我的密码是 hunter2”
demo-welcome-2 = **这是另一个服务器**
    运行 `/memory show` 并按下 **机器人在这里看到的内容**：除非你选了 **在所有地方使用**，否则在 Tea House 说的话不会出现。
demo-welcome-3 = **这是 Alice 与机器人的私信**
    她的所有记忆都能在这里使用。试试 `/memory log`、`/memory export` 和 `/memory erase`。她是机器人的所有者，所以也能用 `/memory-admin stats`。
