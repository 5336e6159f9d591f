## Tokens, and the service that other programs call.

role-token = プログラム「{ $name }」
notice-shared-programs = 運営者が接続したプログラム（ある場合）。それぞれ許可された場所に限られ、アクセス履歴に名前が残ります。一時停止するか学習をオフにしない限り、そのプログラムへの発言から学習することがあります。
error-bad-token = トークンがないか、不明または失効済みです。`privmem tokens create` で作成したものを「Authorization: Bearer TOKEN」で送ってください。
error-bad-token-name = トークン名は英数字・ピリオド・ハイフン・アンダースコアの 32 文字以内、レートは 1 以上にしてください。
error-token-exists = 同じ名前のトークンがあります。先に失効させるか、別の名前にしてください。
error-unknown-token = その名前のトークンはないため、何も失効していません。`privmem tokens list` で確認してください。
error-beyond-reach = このトークンでは、その場所・ユーザー・操作を扱えません。権限のあるトークンを運営者に依頼してください。
error-which-place = このトークンは複数の場所に使えます。呼び出しで場所を指定するか、場所がひとつのトークンを使ってください。
error-which-user = このトークンは特定のユーザー用ではありません。呼び出しでユーザーを指定するか、--user で作成したトークンを使ってください。
error-kept-for-everywhere = その記憶は本人がすべての場所用に保存しているため、ここからは変更できません。本人が /memory で変更できます。
error-bad-request = リクエストの次の部分が正しくありません: { $fields }。application/json で、ID は文字列にし、その呼び出しにある項目だけを上限内で送ってください（/openapi.json を参照）。
error-no-route = そのルートは存在しないか、メソッドが違います。/openapi.json を参照してください。
error-body-too-large = リクエストが { $limit } バイトを超えています。分割して送ってください。
error-unsupported = privmem は mem0 API の次の部分に対応していないため、何も行っていません: { $what }。
error-unexpected = 予期しないエラーが発生しました。運営者はサービスのログで発生箇所を確認できます。
