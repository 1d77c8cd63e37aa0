/**
 * Tells by its wording whether a text may set or lift a rule. This only decides what is kept first when room is short, so
 * a wrong guess changes the order and nothing else.
 */

const words = (list: string): string => String.raw`\b(?:${list.trim().replaceAll(/\s*\n\s*/g, '|')})\b`

/** People use these for little else, so they count in a long text too. An error's "must" is no one's rule. */
const FIRM = [
  words(String.raw`
    never(?! mind)|always|under no circumstances|off[- ]limits|not allowed to
    (?<!\b(?:I|they) )(?:do not|don['’]?t)|must(?<!(?:error|exception)\b.{0,80})(?:n['’]t)?|should(?: not|n['’]t)
    make sure|be sure to|remember (?:to|that)|from now on|going forward|only (?:use|ever|touch|edit|change)|use only
    without (?:asking|my)|ask (?:me )?(?:first|before)`),
  '不要|不许|不准|不得|不允许|禁止|严禁|请勿|切勿|千万|务必|必须|一定要|一律|始终|永远|从现在起|今后|记住|只能|只用',
  // The character is also part of words such as 分别 and 别人.
  '(?<![分区级类特个性识告差鉴判辨])[别別](?![的人处名])',
].join('|')

/** These mark a rule in a few typed words, but stand in any long text. */
const LOOSE = [
  words(String.raw`
    only|avoid|prefer|should|ha(?:s|ve) to|needs? to (?:be|stay)|rules?|conventions?|important|careful|remember|stick (?:to|with)
    keep(?! (?:going|at it|working))|stays?|leave .{1,60} (?:alone|as)|stop \w+ing|at (?:most|least)|can(?:not|['’]t)
    (?:^|(?<=[.,;:!-] ))(?:no \w+|not|use)|we (?:use|are on)|whenever|every(?:where| time)?|each time|before (?:you|\w+ing)|unless|until`),
  '不能|不可|不用|无需|避免|只|保持|保留|统一|优先|以后|每次|所有|都要|都用|记得|注意|规则|规范|约定|确保|最多|至少|之前先|先问|(?:^|[，。])(?:请|使)?用',
].join('|')

/** A rule that was lifted must not outlast the message that lifted it. */
const LIFTING = [
  words(String.raw`
    actually|instead|after all|no longer|any ?more|never mind|scratch|forget|ignore|disregard|changed my mind|take (?:that|it) back
    you (?:can|may)|feel free|(?:fine|ok|okay|free) (?:to|now)|is (?:fine|ok|okay)|allowed|go ahead and|exception|except`),
  '可以|允许|改用|改成|改为|换成|不再|不必|算了|作废|取消|收回|例外|除了',
].join('|')

const ANY_WORDING = new RegExp([FIRM, LOOSE, LIFTING].join('|'), 'im')

/** For a text of a few hundred characters. */
export const mayHoldRule = (text: string): boolean => ANY_WORDING.test(text)

const FIRM_WORDING = new RegExp(FIRM, 'gi')

/** Each place where a text of any length has the wording of a rule. */
export const ruleWordsIn = (text: string): Iterable<RegExpExecArray> => text.matchAll(FIRM_WORDING)
