## Tokens, and the service that other programs call.

role-token = The program “{ $name }”
notice-shared-programs = Any programs that the operator connects, for the places that each is allowed. Your access log names them. One may also learn from what you say to it, unless you pause or turn learning off.
error-bad-token = The token is missing, unknown or revoked; send one from `privmem tokens create` as “Authorization: Bearer TOKEN”.
error-bad-token-name = A token needs a name of up to 32 letters, digits, dots, dashes and underscores, and a rate above zero; give those.
error-token-exists = A token has that name already; revoke it first, or choose another name.
error-unknown-token = No token has that name, so nothing was revoked; take it from `privmem tokens list`.
error-beyond-reach = This token does not reach that place, person or call; ask the operator for one that does.
error-which-place = This token reaches more than one place; name one in the call, or use a token for a single place.
error-which-user = This token is not for one person; name the user in the call, or use a token made with --user.
error-kept-for-everywhere = The person keeps that fact for every place, so it cannot be changed from here; they can change it with /memory.
error-bad-request = The request is not valid in: { $fields }; send application/json with ids as strings, and only the call's fields, within their limits (see /openapi.json).
error-no-route = There is no such route, or it takes another method; see /openapi.json.
error-body-too-large = The request is over { $limit } bytes; send it in smaller parts.
error-unsupported = privmem does not support this part of mem0's API, so nothing was done: { $what }.
error-unexpected = Something unexpected went wrong; the operator can find where in the service's log.
