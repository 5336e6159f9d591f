### Model-written translation.

## Settings and consent.

settings-title = 設定
settings-active = 記憶: **オン**
settings-paused = 記憶: **一時停止中**（使用も追加もしません。保存期間を過ぎると消去されます）
settings-learning-on = 会話からの学習は**オン**です。
settings-learning-unchosen = 会話からの学習は**未選択**です。オンにするまで私は学習しませんが、運営者が接続したプログラムは、オフにするまで、そのプログラムへの発言から学習することがあります。
settings-learning-off = 会話からの学習は**オフ**です。
settings-chat-sent = 私へのメッセージの一部をモデルに**送ります**。
settings-chat-unsent = メッセージはモデルに**送りません**。
learning-offer = 会話からも学習しますか？
learning-title = 会話からの学習をオンにしました
learning-body = 学習がオンの間は、私へのメンション・返信・DM から長く役立つ事柄を記録し、取り消しができる **記憶を更新しました** ボタンを表示します。
settings-place = 新しい記憶の既定の場所: **{ $place }**
settings-retention = **{ $days } 日間** 使われないと消去されます。
settings-lapse = { $at } までに `/memory` を使わないと、その間に私があなたの記憶を参照しなかったサーバーと DM の記憶を破棄します。一時停止中も同じです。
error-retention-waiting = この記憶の一部は保存期間を過ぎている可能性があるため、運営者が `privmem jobs run` で時計とポリシーを確認するまで変更できません。全消去はできます。
settings-retention-default = { $days } 日（このボットの既定値）
settings-model-on = AI モデルによる整理: **許可**
settings-model-off = AI モデルによる整理: **オフ**
settings-model-which = モデル:
settings-no-record = あなたのデータは保存されていません。設定を変えると、ID とともに保存されます。
consent-title = 記憶の整理に AI モデルを使ってもよいですか？
consent-body = 許可すると、古くなった記憶を見つけるため、保存する内容と関連する記憶を次のモデルに送ります:
consent-body-chat = 許可すると、記録する事柄を選び、古くなった記憶を見つけるため、**私へのメッセージ**のうち事実を含みうる部分と保存する内容を、関連する記憶とともに次のモデルに送ります:
consent-scope = この同意は整理だけが対象です。会話に使うモデルは `/memory privacy` をご覧ください。連絡先は伏せて送り、許可しなくても保存はできます。`/memory settings` でいつでも変更できます。
consent-noted = 承知しました
consent-change = `/memory settings` で変更できます。

## The access log. A line reads: time, role, action, place.

log-title = アクセス履歴
log-empty = あなたのデータの読み取りや変更はありません。
role-person = あなた
role-bot = ボット
role-owner = ボットのオーナー
role-operator = 運営者
role-job = 定期ジョブ
role-model = モデル
action-save = 記憶を保存
action-learn = メッセージから学習
action-edit = 記憶を編集
action-forget = 記憶を削除
action-undo = 変更を取り消し
action-restore = 記憶を復元
action-retire = 記憶の使用を停止
action-settle = 記憶が今も正しいかを回答
action-import = 記憶を取り込み
action-pause = 一時停止
action-resume = 再開
action-configure = 設定を変更
action-expire = 期限切れの記憶を破棄
action-erase = すべて消去
action-show = 記憶を表示
action-search = 記憶を検索
action-recall = 記憶を参照
action-preview = 取り込みをプレビュー
action-log = 履歴を表示
action-export = エクスポート
action-send = 整理のため記憶を受信
privacy-title = プライバシーに関するお知らせ

## For the bot's owner.

stats-title = 記憶の統計
stats-people = ユーザー: **{ $people }** · サーバーとチャンネル: **{ $shared }**
stats-facts = 呼び名: **{ $name }** · 好み: **{ $preference }** · プロフィール: **{ $background }**
stats-model = 過去 30 日にモデルが整理した割合: **{ $percent }%**
stats-damaged = 破損したレコード: **{ $count }**
stats-days = 直近の日別
stats-day = { $day } · 保存: { $saves } · 読み取り: { $reads }
jobs-title = ジョブ
jobs-none = まだ実行されていません。
job-off = 未設定
job-ok = 正常
job-halted = 停止中（対応待ち）
job-failed = 失敗
job-busy = 実行中
job-retention = 期限切れデータの削除
job-retention-erased = 全消去した記録: { $count }
job-retention-facts = 削除した記憶: { $count }
job-retention-damaged = 破損した記録: { $count }
job-access-log = アクセス履歴の保守
job-access-log-sealed = 改ざん防止を施した項目: { $count }
job-access-log-pruned = 削除した古い項目: { $count }
job-ledgers = 消去のバックアップへの反映
job-ledgers-waiting = 反映待ちのフォルダー: { $count }
job-backups = バックアップの作成
job-backups-made = 作成: { $count }
job-backups-pruned = 削除した古いバックアップ: { $count }
job-backups-damaged = 破損した記録: { $count }
verify-ok = 問題ありません
verify-failed = 問題が見つかりました
verify-checked = 検査したレコード: **{ $records }** · 検査した履歴: **{ $entries }**
admin-erase-title = このメンバーの記憶を消去しますか？
admin-erase-body = **{ $name }**（`{ $id }`）のデータをすべて破棄します。元には戻せません。
admin-erased = 消去したメンバー: **{ $name }**（`{ $id }`）
admin-nobody-title = 誰も消去されませんでした
admin-nobody-body = このボットには **{ $name }**（`{ $id }`）のデータがないため、受領番号は発行されません。メンバーとボットが正しいか確認してください。
