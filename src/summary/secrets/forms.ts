/** Secrets that are known by their form, or by their place in an address, a header or a command. */
import { isMention, type Range } from './values.ts'

const GAP = String.raw`(?:\s|\\+[rn]){0,20}`
const pemLine = (edge: string): string => `-----${edge} [A-Z ]{0,30}PRIVATE KEY-----`
const after = (lead: string): RegExp => new RegExp(String.raw`${lead}["']?([^\s"'\`\\]{3,200})`, 'dg')

/** In each, the first group is the secret. Repeats are bounded, so a search takes time in proportion to the text. */
const FORMS = [
  // DeepSeek's keys, and those of the many services that copy the form.
  /(?<![A-Za-z0-9])(sk-(?:[\da-f]{32}[\w-]*|(?=[\w-]{0,200}\d)(?:[a-z]+\d{0,2}-){0,2}\w{24}[\w-]*))/dgi,
  // Google, AWS, Alibaba Cloud and Hugging Face.
  /\b(AIza[\w-]{35}|A[KS]IA[A-Z\d]{16}\b|LTAI[A-Za-z\d]{12,24}\b|hf_[A-Za-z\d]{34}\b)/dg,
  // A JWT.
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg,
  // A private key, also one that is cut short or stands in a JSON string.
  new RegExp(
    String.raw`(${pemLine('BEGIN')}(?:${GAP}[\w+/=]{16,})+(?:${GAP}[\w+/=]{0,16}${GAP}${pemLine('END')})?)`,
    'dg',
  ),

  // The word is prose too, so what follows must have a digit, or be longer than a word.
  /\bBearer\s{1,10}((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}[\w~+/-]=*|(?=[\w.~+/-]{0,200}?[a-z]{20})[\w.~+/-]+=*)/dgi,
  /\bAuthorization\\?["']?:\s{0,10}\\?["']?(?:Basic|Bearer|Token)\s{1,10}([\w.~+/-]{6,}=*)/dgi,
  /\bCookie: ((?=[^\n"'\\]{0,200}=[\w%.-]{16})[\w.-]{1,60}=[^\s"'\\;]*(?:; ?[\w.-]{1,60}=[^\s"'\\;]*)*)/dgi,

  // `scheme://user:password@host`, where a port and a query are no password; `scheme://token@host`; Go's `user:password@tcp(`.
  /:\/\/[^\s:/"']{0,100}:(?!\d{1,5}[?#,])([^\s/"'`]{1,200})@/dg,
  /:\/\/((?=[\w-]{0,40}\d)[\w-]{20,200})@/dg,
  /\w:([^\s:/"'`]{1,200})@tcp\(/dg,

  after(String.raw`\bcurl\s[^|;]{0,300}?(?<=\s)(?:-u|--user)[ =]?["']?[\w.@-]{1,100}:`),
  after(String.raw`\b(?:mysql|mariadb)\w{0,10} [^\n|;&]{0,200}?(?<= )-p`),
  after(String.raw`\b(?:sshpass -p ?|docker login [^\n|;&]{0,200}?(?<= )-p |redis-cli [^\n|;&]{0,200}?(?<= )-a )`),
  /\b(?:(?:with|encrypted|login) password|identified by) '([^'\n]{1,200})'/dgi,
  /<(?:password|secret|api_?key)>([^<\n]{1,200})<\//dgi,
]

export function* secretsByForm(text: string): Generator<Range> {
  for (const form of FORMS) {
    for (const { 1: value = '', indices } of text.matchAll(form)) {
      if (indices?.[1] && !isMention(value.slice(0, 200))) yield indices[1]
    }
  }
}
