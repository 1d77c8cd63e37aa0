// These files share one dsh of each generation. The layout comes first, because its week shows every session.
import './tab/layout.js'
import './tab/session.js'
import './tab/long.js'
