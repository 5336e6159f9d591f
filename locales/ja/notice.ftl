### Model-written translation.

## The privacy notice.

notice-stored = 保存する内容
notice-stored-facts = あなたが保存または取り込んだ記憶と、会話の中でボットが記録した記憶。
notice-stored-learned = 学習をオンにした場合に限り、ボット宛てのメッセージ（メンション・返信・DM など）に含まれる長く役立つ事柄。メッセージの残りは保存せず、秘密情報やセンシティブな話題と判別したものは学習しません。
notice-stored-about = Discord の ID と表示名、設定、最後に利用した日、各アクセスの履歴。
notice-stored-key = すべて暗号化されます。鍵はボットの運営者が持つため、運営者は読むことができます。
notice-used = 使い方
notice-used-places = ボットの返答をあなたに合わせるために使います。場所を指定しない限り、記憶は伝えた場所とボットとの DM でのみ使われ、その場で他の人の前で言及されることがあります。
notice-used-secrets = パスワード、鍵、カードや口座の番号、公的な ID 番号は、検出した場合は保存しません。
notice-sensitive-private = 健康、宗教、セクシュアリティ、政治、お金の話題は、指定しない限り DM でのみ使い、整理用の AI モデルには送りません。検出は完全ではありません。
notice-sensitive-refuse = 健康、宗教、セクシュアリティ、政治、お金の話題は保存しません。検出は完全ではありません。
notice-sensitive-allow = 健康、宗教、セクシュアリティ、政治、お金の話題も、他の話題と同じように扱います。
notice-shared = 提供先
notice-shared-discord = コマンドと返信は、あなただけに表示されるものも含めて Discord を経由します。
notice-chat-model = ボットが参照した記憶と、返答するメッセージおよびその返信元は、会話に使うモデルに送られます: { $model }。
notice-chat-model-unknown = ボットが AI モデルで会話する場合、参照した記憶はそのモデルに送られます。運営者はモデル名を示していません。
notice-merge-none = 記憶の整理にモデルは使いません。
notice-merge-ask = 同意した場合に限り、保存する内容と関連する記憶を、連絡先を伏せて、古くなった内容を見つける AI モデルに送ります: { $models }。
notice-merge-assume = `/memory settings` でオフにしない限り、保存する内容と関連する記憶を、連絡先を伏せて、古くなった内容を見つける AI モデルに送ります: { $models }。
notice-merge-chat-ask = 学習がオンの場合、改めて同意したときに限り、メッセージのうち事実を含みうる部分も整理用の AI モデルに送ります。
notice-merge-chat-assume = 学習がオンの場合、メッセージのうち事実を含みうる部分も整理用の AI モデルに送ります。
notice-kept = 保存期間
notice-kept-inactive = 記憶は { $days } 日間使われないと消去されます。場所ごとにも数え、一時停止中も止まりません。`/memory` を使うと、すべての場所で使ったことになります。
notice-kept-own = この期間はあなたが選んだものです。このボットの既定値は { $days } 日です。
notice-kept-retired = 置き換えた記憶は、復元できるよう { $days } 日間残します。
notice-kept-departed = ボットがオンライン中にサーバーから外されると、そのサーバーの記憶は { $days } 日後に破棄されます。
notice-kept-log = アクセス履歴は { $days } 日間残ります。記憶の内容は含みません。
notice-kept-backups = 定期バックアップは { $days } 日間（最新の 3 件は置き換わるまで）、それ以外は運営者が削除するまで残ります。全消去するとあなたの部分は読めなくなります。個別に忘れた記憶はバックアップに残りますが、復元されることはありません。
notice-kept-database = 削除後も、データベースサーバーの古い行、ログ、レプリカに暗号化されたコピーがしばらく残ることがあります。
notice-rights = できること
notice-rights-see = `/memory show`、`/memory export`、`/memory log` で確認できます。
notice-rights-change = `/memory edit` で訂正、`/memory settings` で一時停止、`/memory forget` や `/memory erase` で削除できます。
notice-contact = 質問や報告は運営者まで: { $contact }
notice-contact-unknown = 運営者の連絡先は示されていません。ボットを追加した人にお尋ねください。

## The erasure receipt.

receipt-gone = 消去したもの
receipt-gone-record = すべての記憶、置き換えた記憶、設定、利用状況と、それらを暗号化していた鍵。
receipt-gone-log = アクセス履歴との結び付き。履歴から個人を特定することはできなくなりました。
receipt-scrub-done = データベースのファイルに残っていた鍵の古いコピー。
receipt-scrub-pending = 保留中: データベースのファイルにある鍵の古いコピーは、他のプログラムの読み取りが終わり次第消去します。
receipt-scrub-beyond-reach = PostgreSQL の不要になった行、WAL、レプリカにある暗号化されたコピー（サーバーが片付けるまで）。
receipt-nothing = 何も保存されていませんでした。
receipt-backups = バックアップ
receipt-backups-none = privmem はこのストアのバックアップを作成していません。
receipt-backups-pending = 保留中: この消去がバックアップに反映されるまではこの記憶を復元できますが、その後はできなくなります。
receipt-beyond = privmem では消去できないもの
receipt-beyond-discord = Discord 上のメッセージやエクスポートファイルと、ダウンロード済みのコピー。
receipt-beyond-models = AI モデルの提供元へ送信済みの内容。
receipt-beyond-host = ボットが privmem の外に保存しているデータと、ディスクのコピー。
receipt-id = 消去日時: { $at }。受領番号: `{ $id }`

## The text copy of an export.

copy-intro = ユーザー { $user } のすべてのデータ（{ $at } 時点）。
copy-display-name = Discord の表示名:
copy-place = サーバーまたはチャット { $id }
copy-said = { $at } に記録
copy-replaced = { $at } に置き換え
copy-sensitive = センシティブ
copy-activity = 利用状況
copy-last-active = 最終利用日: { $day }
copy-merge-models = 記憶を整理する AI モデル: { $models }
