/** What `/pacer` and the settings card say of the config files. */
import type { FileFlaw } from '../shared/ports/settings.ts'
import type { Bilingual } from '../shared/wire.ts'

function describeFlaw(path: string, flaw: FileFlaw): Bilingual {
  if (flaw.kind === 'closed') {
    return { en: `${path} cannot be read (${flaw.cause})`, zh: `无法读取 ${path}（${flaw.cause}）` }
  }
  if (flaw.kind === 'not-rows') {
    return {
      en: `${path} must be a list of rows that each start with "- id:", or just []`,
      zh: `${path} 必须是列表，每一项以“- id:”开头，或者只写 []`,
    }
  }
  const place = flaw.line === undefined ? path : `${path}:${flaw.line}`
  return { en: `${place} is not valid YAML (${flaw.cause})`, zh: `${place} 不是有效的 YAML（${flaw.cause}）` }
}

const ignoredEdit = ({ en, zh }: Bilingual): Bilingual => ({
  en: `dsh ignored an edit: ${en}. Mend it before you restart dsh.`,
  zh: `dsh 忽略了一次修改：${zh}。请在重启 dsh 之前改正。`,
})

export const TEXT = {
  on: { en: 'on', zh: '开启' },
  off: { en: 'off', zh: '关闭' },
  unreadable: (path: string, flaw: FileFlaw): Bilingual => ignoredEdit(describeFlaw(path, flaw)),
  badConfig: (path: string, cause: Bilingual): Bilingual =>
    ignoredEdit({ en: `in ${path}, ${cause.en}`, zh: `${path} 中，${cause.zh}` }),
  wrongId: (path: string, id: string): Bilingual => ({
    en: `dsh skips the row "${id}" in ${path}. Its id must be pacer.`,
    zh: `dsh 会跳过 ${path} 中的“${id}”一项，其 id 必须是 pacer。`,
  }),
  besideId: (path: string, keys: string[]): Bilingual => ({
    en: `dsh ignores ${keys.join(', ')} beside "id: pacer" in ${path}. Settings go under "config:".`,
    zh: `dsh 会忽略 ${path} 中与“id: pacer”并列的 ${keys.join('、')}。设置应写在“config:”之下。`,
  }),
  replacedRow: (path: string): Bilingual => ({
    en: `${path} has more than one pacer row. Only the last one's config counts.`,
    zh: `${path} 中有不止一项 pacer，只有最后一项的 config 生效。`,
  }),
  setByHomePatch: (path: string): Bilingual => ({
    en: `The pacer row in ${path} replaces this profile's own. Change settings there.`,
    zh: `${path} 中的 pacer 一项取代了本 profile 自己的配置，请在那里修改。`,
  }),
  setByCommandLine: {
    en: "The pacer row in a file given to dsh with --patch replaces this profile's own. Change settings there.",
    zh: '通过 --patch 传给 dsh 的文件中的 pacer 一项取代了本 profile 自己的配置，请在那里修改。',
  },
  notLive: (key: string): Bilingual => ({
    en: `${key} is not a setting of the card`,
    zh: `${key} 不是设置卡片中的设置`,
  }),
  shortSection: (name: string): Bilingual => ({
    en: `"${name}:" in the patch file has no keys under it`,
    zh: `补丁文件中的“${name}:”之下没有任何键`,
  }),
  ignoredSaved: (path: string, cause: Bilingual): Bilingual => ({
    en: `In ${path}, ${cause.en}. It is ignored, and an upgrade to dsh 0.2 would drop all of dsh-pacer's saved settings over it.`,
    zh: `${path} 中，${cause.zh}。该项已被忽略；若保留它，升级到 dsh 0.2 时 dsh-pacer 已保存的设置会被全部丢弃。`,
  }),
  droppedOnUpgrade: (path: string, cause: Bilingual, lost: string[]): Bilingual => ({
    en: `dsh 0.2 dropped all the settings saved on rc.8, because ${cause.en}. Not in force: ${lost.join(', ')}. Set them again, or delete the pacer section of ${path}.`,
    zh: `dsh 0.2 丢弃了在 rc.8 上保存的全部设置，原因：${cause.zh}。未生效：${lost.join('、')}。请重新设置，或删除 ${path} 中的 pacer 一节。`,
  }),
  overridesPatch: (value: Bilingual): Bilingual => ({
    en: `The value saved in the card overrides the patch file's (${value.en}).`,
    zh: `卡片中保存的值覆盖了补丁文件中的值（${value.zh}）。`,
  }),
  settingLine: (label: Bilingual, key: string, value: Bilingual): Bilingual => ({
    en: `${label.en} (${key}): ${value.en}`,
    zh: `${label.zh}（${key}）：${value.zh}`,
  }),
  noSuchSetting: { en: 'The settings card has no such setting.', zh: '设置卡片中没有这项设置。' },
  expected: ({ en, zh }: Bilingual): Bilingual => ({ en: `Expected ${en}.`, zh: `应为：${zh}。` }),
  notSaved: (cause: Bilingual): Bilingual => ({ en: `Not saved. ${cause.en}`, zh: `未保存。${cause.zh}` }),
  refusedByHost: (cause: string): Bilingual => ({ en: `dsh refused it: ${cause}`, zh: `dsh 拒绝了修改：${cause}` }),
}
