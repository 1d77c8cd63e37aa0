/** Secrets that are known by their place in an address, a header or a command. */
import { isMention, isMixed, isRandom, isStrongPassword, type Range } from './values.ts'

/** The pattern's first group is the secret, if `accepts` says so. Repeats are bounded, so no search runs long. */
type Place = readonly [pattern: RegExp, accepts?: (value: string) => boolean]

const ARGUMENT = String.raw`["']?([^\s"'\`\\]{3,200})`
const ARGUMENTS = String.raw`(?:[^\n|;&]{0,200}? )?`
const USER = String.raw`[\w.@-]{1,40}`
/** It ends before the punctuation of the sentence around it. */
const PASSWORD = String.raw`["'\`]?([\w@#$%^&*!+][\w@#$%^&*!+.-]{6,60}[\w@#$%^&*!+])(?![\w/(=])`
const pattern = (source: string, flags = ''): RegExp => new RegExp(source, `dg${flags}`)

const isToken = (value: string): boolean => isRandom(value) || /^[a-z]{20}|^[a-z_]+\d{3}/i.test(value)

const PLACES: Place[] = [
  // A header, with any scheme. `Bearer` is prose too.
  [/\b(?:Authorization\\?["']?: ?\\?["']?[\w-]{2,20}|Bearer) {1,10}([\w.~+/:-]{7,}[\w~+/-]=*)/dgi, isToken],
  [/\bAuthorization\\?["']?: ?\\?["']?(?:Basic|Bearer|Token) ([\w.~+/-]{6,}=*)/dgi],
  [/\bCookie: ((?=[^\n"'\\]{0,200}=[\w%.-]{16})[\w.-]{1,60}=[^\s"'\\;]*(?:; ?[\w.-]{1,60}=[^\s"'\\;]*)*)/dgi],

  // `scheme://user:password@host`, where a port is no password, and the same with no scheme for Go and Oracle.
  [/:\/\/[^\s:/"']{0,100}:(?!\d{1,5}[?#,])([^\s/"'`]{1,200})@/dg],
  [/(?:\w:(?=[^\s@]{1,200}@tcp\()|(?:sqlplus|pdp|thin)[ :](?:-\w+ )?\w{1,40}\/)([^\s:/@"'`]{1,200})/dg],
  // Whoever has such an address can use it: `scheme://token@host`, a signed one, or a webhook's.
  [
    /(?::\/\/(?=[\w-]{20,200}@)|[?&](?:[\w-]{0,10}sig(?:n|nature)?)=|(?:hooks?|\.ftqq\.com)(?:b2)?\/(?:send\?key=|\d{1,30}\/|[a-z]{8,9}\/)?|\/bot\d{1,15}:)([\w%+=-]{16,}(?:[@/](?=[\w-]{8,}[@/])[\w@/-]+)?)/dgi,
    isRandom,
  ],

  // A password option after a user option, or of a program that needs no user. MySQL's takes no space.
  [pattern(String.raw` (?:-[uUD]|--user(?:name)?) (?<!mysql.{0,100})${ARGUMENTS}-[pPw] ${ARGUMENT}`), isMixed],
  [
    pattern(
      String.raw`(?:\b(?:mysql|mariadb|7z|(?:un)?rar)\w{0,10} ${ARGUMENTS}-p|(?:sshpass|login|mongo\w{0,10}) ${ARGUMENTS}-p |sshpass -p|(?:zip|sqlcmd) ${ARGUMENTS}-P ?|redis-cli ${ARGUMENTS}-a |secret set ${ARGUMENTS}(?:-b|--body)[ =])${ARGUMENT}`,
    ),
  ],
  // A user's name and then the password, as one argument or as two.
  [
    pattern(
      String.raw`(?:(?:curl\s[^|;]{0,300}?(?:-u|--user)|smbclient .{0,200}?-U)[ =]?["']?${USER}[:%]| pass:|(?:htpasswd -\w*b\w* \S{1,200}|add_user|change_password) ${USER} |\bmachine \S{1,100}\s+login \S{1,100}\s+password )${ARGUMENT}`,
    ),
  ],
  [/(?:login|auth=?|authentication\w{0,5}|credentials?)\(["'][^\s"']{1,100}["'], ?["']([^\s"']{4,200})["'][).]/dgi],
  // What is piped into a program that reads a password, a line of `.pgpass`, and statements that set one.
  [/\becho ["']?(?:[\w.-]{1,40}:)?([^\s"'|]{3,200})["']? ?\| ?(?:sudo -S|[^\n|;&]{0,60}(?:chpasswd|password-stdin))/dg],
  [/^[\w.*-]{1,100}:543\d:[\w*-]{1,63}:[\w.@*-]{1,63}:(\S{4,200})$/dgm],
  [/(?:\bidentified (?:with \w{1,40} )?by|SecureString(?: -String)?) ["']([^"'\n]{1,200})["']/dgi],
  [
    /(?:\bjwt\.(?:sign|verify|encode|decode)|createHmac)\((?:[\w.'"]{1,60}|\{[^{}\n]{0,200}\}), ?["']([^\s"']{8,200})["']/dg,
  ],
  [/\bPIN(?: code)?(?: is |[:=：] ?|码?[是为] ?|码[:：]? ?)(\d{4,8})(?![\w-]|\.\d)/dg],

  // Much else stands in these places too, so only what is plainly a password counts: after a user, or before its label.
  [
    pattern(
      String.raw`(?:(?:creds|credentials?|auth|login|账[号密户])[:=： ] ?${USER} ?[/:] ?|(?<![\w/.-])(?:root|admin)(?:，| / |["'], ?(?=["']))|(?:log|sign) ?in (?:with|as) ${USER} (?:and|with|/) )${PASSWORD}`,
      'i',
    ),
    isStrongPassword,
  ],
  [
    pattern(
      String.raw`(?<![!-~])${PASSWORD}(?=["'\`]? (?:as|is) (?:the|my|your) (?:\w{1,12} )?password\b(?! [a-z]{4})|(?<=\w[!#$%^&*]\S*).{0,40}(?:password|密码))`,
    ),
    isStrongPassword,
  ],
]

/** A text that holds none of these patterns has no secret in any of the places. */
export const PLACE_HINTS = [
  ...String.raw`bearer|cookie|://|@tcp|sqlplus|pdp |thin:| -[apwub]|--user|add_user|log ?in|sign in`.split('|'),
  ...String.raw`creds|账|sudo -S|:543|identified|securestring|jwt\.|hmac|pin\b`.split('|'),
  ...['root', 'admin'].map((user) => `${user}(?:，| /|["'],)`),
]

export function* secretsByPlace(text: string): Generator<Range | undefined> {
  for (const [place, accepts] of PLACES) {
    for (const { 1: value = '', indices } of text.matchAll(place)) {
      const judged = value.slice(0, 200)
      yield !isMention(judged) && (accepts?.(judged) ?? true) ? indices?.[1] : undefined
    }
    yield
  }
}
