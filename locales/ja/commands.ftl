### Model-written translation.

## Names of commands and options: lower case, no spaces, at most 32 characters.

name-memory = 記憶
name-memory-admin = 記憶管理
name-knowledge = ナレッジ
name-save = 保存
name-show = 表示
name-search = 検索
name-edit = 編集
name-forget = 忘れる
name-erase = 全消去
name-export = エクスポート
name-import = インポート
name-settings = 設定
name-log = 履歴
name-privacy = プライバシー
name-stats = 統計
name-jobs = ジョブ
name-verify = 検証
name-clear = クリア
name-preference = 内容
name-where = 使う場所
name-expires = 期限
name-query = キーワード
name-kind = 種類
name-place = 場所
name-fact = 項目
name-text = テキスト
name-topic = 話題
name-file = ファイル
name-user = ユーザー
name-scope = 範囲
command-remember-this = これを覚えて

## Descriptions: at most 100 characters.

about-memory = あなたについて覚えていること
about-memory-save = あなたについて覚えてほしいことを伝えます
about-memory-save-preference = 好みや近況。例:「ユキと呼んで」「大阪に引っ越した」
about-memory-save-where = 使ってよい場所（省略するとここ、または既定の場所）
about-memory-save-expires = この期間が過ぎたら忘れます
about-memory-show = あなたについて覚えていることをすべて表示します
about-memory-search = 記憶を検索します
about-memory-search-query = 探したい内容
about-memory-search-kind = この種類だけ
about-memory-search-place = この場所の記憶だけ
about-memory-edit = 記憶の文面や使う場所を変更します
about-memory-edit-fact = 入力して一覧から選んでください
about-memory-edit-text = 新しい文面
about-memory-edit-where = 今後使ってよい場所
about-memory-forget = 1 件の記憶、ある話題、またはある場所の記憶すべてを忘れます
about-memory-forget-fact = 入力して一覧から選んでください
about-memory-forget-topic = この話題に関するすべて（先に該当する記憶を表示します）
about-memory-forget-place = この場所の記憶すべて（先に確認します）
about-memory-erase = あなたに関するデータをすべて消去します
about-memory-export = あなたに関するデータをすべてダウンロードします
about-memory-import = privmem、ChatGPT、Claude、mem0 から記憶を取り込みます（オプションなしでリストを貼り付け）
about-memory-import-file = エクスポートファイル、または 1 行 1 件のテキストファイル
about-memory-import-text = ファイルの代わりに取り込むテキスト
about-memory-import-where = 場所の指定がない記憶を使ってよい場所（省略すると既定の場所、なければ DM のみ）
about-memory-settings = 記憶の一時停止や、使い方・保存期間を変更します
about-memory-log = 誰が記憶を読んだり変更したりしたかを表示します
about-memory-privacy = 保存する内容、提供先、保存期間を表示します
about-memory-admin = 記憶の管理（ボットのオーナー専用）
about-memory-admin-stats = 合計と推移
about-memory-admin-jobs = 定期ジョブの前回の実行結果
about-memory-admin-verify = すべてのレコードとアクセス履歴を検査します
about-memory-admin-erase = 本人の依頼に応じてメンバーの記憶を消去します
about-memory-admin-erase-user = メンバーを選ぶか、ユーザー ID を貼り付けます
about-knowledge = このサーバーのために覚えているルールや知識
about-knowledge-save = 共有の記憶に追加します（「サーバー管理」権限が必要）
about-knowledge-save-text = 覚える内容
about-knowledge-save-scope = サーバー全体（既定）か、このチャンネルか
about-knowledge-show = 共有の記憶を表示します
about-knowledge-show-scope = サーバーのみ、またはこのチャンネルのみ
about-knowledge-edit = 共有の記憶の文面を変更します（「サーバー管理」権限が必要）
about-knowledge-edit-fact = { about-memory-edit-fact }
about-knowledge-edit-text = { about-memory-edit-text }
about-knowledge-edit-scope = { about-knowledge-forget-scope }
about-knowledge-forget = 共有の記憶を 1 件忘れます（「サーバー管理」権限が必要）
about-knowledge-forget-fact = 入力して一覧から選んでください
about-knowledge-forget-scope = サーバーのみ、またはこのチャンネルのみ
about-knowledge-clear = 共有の記憶をすべて消去します（「サーバー管理」権限が必要）
about-knowledge-clear-scope = サーバー（既定）か、このチャンネルか

## Choices.

choice-here = ここ
choice-dm = DM のみ
choice-everywhere = どこでも
choice-hour = 1 時間
choice-day = 1 日
choice-week = 1 週間
choice-month = 30 日
choice-year = 1 年
choice-name = 呼び名
choice-preference = 好み
choice-background = プロフィール
choice-server = このサーバー
choice-channel = このチャンネル
