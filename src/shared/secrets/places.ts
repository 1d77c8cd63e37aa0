/** Secrets that are known by their place in an address, a header or a command. */
import { isMention, isStrongPassword, type Range } from './values.ts'

/** Each pattern's first group is the secret. It is tried only on a text in which its `hint` is found, and counts if `accepts` says so. */
type Place = readonly [hint: string, pattern: RegExp, accepts?: (value: string) => boolean]

const argumentAfter = (lead: string): RegExp => new RegExp(String.raw`${lead}["']?([^\s"'\`\\]{3,200})`, 'dg')
const option = (program: string, flag: string): Place => [
  program,
  argumentAfter(String.raw`\b${program}\w{0,10} (?:[^\n|;&]{0,200}? )?${flag}`),
]

const USER = String.raw`[\w.@-]{1,40}`
/** It ends before the punctuation of the sentence around it. */
const PASSWORD = String.raw`["'\`]?([\w@#$%^&*!+][\w@#$%^&*!+.-]{6,60}[\w@#$%^&*!+])(?![\w/(=])`
/** A place in which much else stands too, so only what is plainly a password counts. */
const likely = (hint: string, pattern: string): Place => [hint, new RegExp(pattern, 'dgi'), isStrongPassword]

/** Repeats are bounded, so a search takes time in proportion to the text. */
const PLACES: Place[] = [
  // The word is prose too, so what follows must have a digit, or be longer than a word.
  [
    'bearer',
    /\bBearer\s{1,10}((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}[\w~+/-]=*|(?=[\w.~+/-]{0,200}?[a-z]{20})[\w.~+/-]+=*)/dgi,
  ],
  ['auth', /\bAuthorization\\?["']?:\s{0,10}\\?["']?(?:Basic|Bearer|Token)\s{1,10}([\w.~+/-]{6,}=*)/dgi],
  ['cookie', /\bCookie: ((?=[^\n"'\\]{0,200}=[\w%.-]{16})[\w.-]{1,60}=[^\s"'\\;]*(?:; ?[\w.-]{1,60}=[^\s"'\\;]*)*)/dgi],

  // `scheme://user:password@host`, where a port and a query are no password; `scheme://token@host`; Go's `user:password@tcp(`.
  ['://', /:\/\/[^\s:/"']{0,100}:(?!\d{1,5}[?#,])([^\s/"'`]{1,200})@/dg],
  ['://', /:\/\/((?=[\w-]{0,40}\d)[\w-]{20,200})@/dg],
  ['@tcp', /\w:([^\s:/"'`]{1,200})@tcp\(/dg],
  // The signature of a signed address.
  ['://', /[?&](?:sig|sign|signature|x-amz-signature)=([\w%+/=-]{24,})/dgi],
  // Whoever has a chat robot's address can post with it: Feishu and Lark, WeCom, Discord, Teams, Slack's workflows, Telegram.
  ['://', /(?:\/bot\/v2\/hook\/|\/webhook\/send\?key=|\/api\/webhooks\/\d{1,30}\/|\.ftqq\.com\/)([\w-]{16,})/dg],
  ['://', /(?:\.office\.com\/webhook(?:b2)?|hooks\.slack\.com\/(?:workflows|triggers))\/([\w@/-]{30,})/dg],
  ['://', /api\.telegram\.org\/bot\d{1,15}:([\w-]{30,})/dg],

  ['curl', argumentAfter(String.raw`\bcurl\s[^|;]{0,300}?(?<=\s)(?:-u|--user)[ =]?["']?[\w.@-]{1,100}:`)],
  option('mysql', '-p'),
  option('mariadb', '-p'),
  option('mongo', '-p '),
  option('sqlcmd', '-P ?'),
  option('docker login', '-p '),
  option('redis-cli', '-a '),
  option('ldap', '-w '),
  option('mosquitto_', '-P '),
  option('ipmitool', '-P '),
  option('az login', '-p '),
  option('gh secret set', '(?:-b|--body)[ =]'),
  [
    ' -p',
    argumentAfter(String.raw`\b(?:(?:un)?zip (?:[^\n|;&]{0,200}? )?-P |(?:7z[az]?|(?:un)?rar) [^\n|;&]{0,200}? -p)`),
  ],
  ['pass:', argumentAfter(' -pass(?:in|out)? pass:')],
  ['smbclient', argumentAfter(String.raw`\bsmbclient [^\n|;&]{0,200}?-U ["']?[\w.\\/-]{1,60}%`)],
  ['htpasswd', argumentAfter(String.raw`\bhtpasswd -[a-zA-Z]{0,3}b[a-mo-zA-Z]{0,3} [^\s-]\S{0,200} ${USER} `)],
  ['rabbitmqctl', argumentAfter(String.raw`\brabbitmqctl (?:add_user|change_password) ${USER} `)],
  ['securestring', /ConvertTo-SecureString (?:-String )?["']([^"'\n]{4,200})["'] -AsPlainText/dgi],
  // Oracle's `user/password@service`, a line of `.pgpass`, and settings of Redis, OpenLDAP and keepalived.
  [
    'sqlplus|pdp |jdbc:',
    /(?:\b(?:sqlplus|expdp|impdp)(?: -\w{1,10})* |jdbc:oracle:thin:)\w{1,40}\/([^\s@"'`]{3,200})/dg,
  ],
  [':543\\d:', /^[\w.*-]{1,100}:543\d:[\w*-]{1,63}:[\w.@*-]{1,63}:(\S{4,200})$/dgm],
  ['auth|pw\\b', /^[ \t]{0,20}(?:masterauth|rootpw|bindpw|auth_pass)[ \t]{1,20}"?([^\s"]{4,200})"?$/dgm],
  ['chpasswd', /\becho ["']?[\w.-]{1,40}:([^\s"'|]{3,200})["']? ?\| ?(?:sudo )?chpasswd/dg],
  // A user's name and a password as two arguments.
  [
    String.raw`login\(|auth|credential`,
    /(?:\.login|auth=?|authentication(?:token)?|credentials?)\(["'][^\s"']{1,100}["'], ?["']([^\s"']{4,200})["'](?:\)|\.toCharArray)/dgi,
  ],
  // The key that signs a token or a message, and what a browser test types into a password field.
  [
    'jwt\\.|createHmac',
    /(?:\bjwt\.(?:sign|verify|encode|decode)|createHmac)\((?:[\w.'"]{1,60}|\{[^{}\n]{0,200}\}), ?["']([^\s"']{8,200})["']/dg,
  ],
  [
    'password',
    /password["'\]]{1,3}(?:\)\.(?:type|fill|send_?keys)\(|(?<=\.(?:fill|type)\([^()\n]{1,80}), ?)["']([^\s"']{6,200})["']\)/dgi,
  ],
  ['pin\\b', /\bPIN(?: code)?(?: is |[:=：] ?|码?[是为] ?|码[:：]? ?)(\d{4,8})(?![\w-]|\.\d)/dg],
  ['sshpass', argumentAfter(String.raw`\bsshpass -p ?`)],
  ['sudo -S', /\becho ["']?([^\s"'|]{3,200})["']? ?\| ?sudo -S/dg],
  ['pass', /\b(?:with|encrypted|login) password '([^'\n]{1,200})'/dgi],
  ['identified ', /\bidentified (?:with \w{1,40} )?by '([^'\n]{1,200})'/dgi],
  [
    'pass',
    /\blogin \S{1,100}\s{1,10}password (\S{4,200})(?=\r?\n|$)(?<=\bmachine \S{1,100}\s{1,10}login [^]{1,320})/dg,
  ],
  ['pass|secret|key|token', /<(?:password|\w{0,20}secret|api_?key|token)>([^<\s]{4,200})<\//dgi],

  // A password that only a user's name beside it gives away.
  likely(
    'cred|auth|login|账号|账密|账户',
    String.raw`(?:creds|credentials?|auth|login|账[号密户])(?:[:=：] ?| )${USER} ?[/:] ?${PASSWORD}`,
  ),
  likely('root，|admin，|root / |admin / ', String.raw`(?<![\w/.-])(?:root|admin)(?:，| / )${PASSWORD}`),
  likely('credential', String.raw`credential["']?[:=] ?${PASSWORD}`),
  likely('log ?in |sign ?in ', String.raw`\b(?:log|sign) ?in (?:with|as) ${USER} (?:and|with|/) ${PASSWORD}`),
  likely(' -p ', String.raw`(?<!\S)(?:-u|--user(?:name)?) ${USER} -p ${PASSWORD}`),
  likely('connect', String.raw`connect(?:ion)?\([^()\n]{0,200}?["']${USER}["'], ?(?=["'])${PASSWORD}`),
  // The label follows the value, or is an attribute.
  likely(
    'password',
    String.raw`(?<![!-~])${PASSWORD}["'\`]? (?:as|is) (?:the|my|your) (?:\w{1,12} )?password\b(?! [a-z]{4})`,
  ),
  likely('password', String.raw`name="[\w.]{0,40}password">${PASSWORD}<`),
  // A word that has all that a password policy asks for, in a sentence that speaks of a password.
  [
    'password|密码',
    /(?<![!-~])(?=[\w!@#$%^&*]{8})([\w!@#$%^&*]{8,40})(?![!-+/-~-]|\.\w)(?:(?<=(?:\bpassword\b|密码).{1,100})|(?=.{0,60}(?:\bpassword\b|密码)))/dgi,
    (value) => [/[a-z]/, /[A-Z]/, /\d/, /\w[!@#$%^&*]+\w/].every((kind) => kind.test(value)),
  ],
]

const HINTED = PLACES.map(([hint, pattern, accepts]) => ({ hint: new RegExp(hint, 'i'), pattern, accepts }))

/** A text that holds none of these has no secret in any of the places. No `|` in them stands inside a group. */
export const PLACE_HINTS = PLACES.map(([hint]) => hint)

export function* secretsByPlace(text: string): Generator<Range | undefined> {
  for (const { hint, pattern, accepts } of HINTED) {
    if (!hint.test(text)) continue
    for (const { 1: value = '', indices } of text.matchAll(pattern)) {
      if (indices?.[1] && !isMention(value.slice(0, 200)) && (accepts?.(value) ?? true)) yield indices[1]
    }
    yield
  }
}
