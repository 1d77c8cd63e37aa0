import { formatDuration, formatExactDuration } from '../../src/shared/duration.ts'
import { exactPercent } from '../../src/shared/shares.ts'
import type { Setting, SUBSYSTEMS, Thresholds } from '../../src/shared/wire.ts'
import type { InForce } from '../data/server.ts'
import { pick, t } from '../text/index.ts'
import { Notice } from '../ui/Notice.tsx'
import { SettingField } from './SettingField.tsx'

interface Props {
  name: (typeof SUBSYSTEMS)[number]
  status: InForce
}

/** A threshold that the person set is shown as it was set, and a learned one is rounded. */
const formatThreshold = ({ basis }: Thresholds, ms: number): string =>
  basis === 'fixed' ? formatExactDuration(ms) : formatDuration(ms)

function thresholdsText({ thresholds, reportDenials }: NonNullable<InForce['approval']>): string {
  return t(reportDenials ? 'approval.inForce' : 'approval.grantedOnly', {
    granted: formatThreshold(thresholds, thresholds.grantedMs),
    rejected: formatThreshold(thresholds, thresholds.rejectedMs),
    basis: t(`approval.${thresholds.basis}`, { n: thresholds.samples }),
  })
}

/** A share of the window means nothing to the other metric, so there it has a row only to say that it has no effect. */
const hasRow = (setting: Setting, { summary }: InForce): boolean =>
  setting.key !== 'summary.thresholdRatio' || summary?.metric === 'context' || setting.isSaved

/** What holds while a field is empty. */
function placeholderOf({ key }: Setting, { summary }: InForce): string {
  if (key === 'summary.thresholdRatio' && summary) return `${exactPercent(summary.thresholdRatio)}%`
  if (key !== 'summary.thresholdTokens' || !summary) return t('settings.unset')
  if (summary.metric === 'total') return summary.defaultTokens.toLocaleString('en-US')
  return t('summary.ofWindow', { share: exactPercent(summary.thresholdRatio) })
}

/** A row for each live key of the subsystem, and then the notes on those of its keys that have no row. */
function Fields({ name, status }: Props) {
  const { settings, notes, replacedBy } = status.settings
  const isOurs = (key: string) => key.startsWith(`${name}.`)
  const rows = settings.map((setting) => {
    const { key } = setting
    if (!isOurs(key) || !hasRow(setting, status)) return null
    const own = notes.filter((note) => note.key === key).map((note) => pick(note.text))
    const placeholder = placeholderOf(setting, status)
    return (
      <SettingField key={key} setting={setting} disabled={replacedBy !== null} placeholder={placeholder} notes={own} />
    )
  })
  const others = notes.filter(({ key }) => isOurs(key) && !settings.some((setting) => setting.key === key))
  const notices = others.map(({ text }) => (
    <Notice key={text.en} tone="warn">
      {pick(text)}
    </Notice>
  ))
  return [...rows, ...notices]
}

export function Section(props: Props) {
  const { name, status } = props
  const isOn = status[name] !== null
  const approval = name === 'approval' && status.approval
  return (
    <section className="pacer-grid" data-pacer-section={name}>
      <div className="pacer-row">
        <h3 className="pacer-grow">{t(`${name}.title`)}</h3>
        <span className="pacer-tag" data-tone={isOn ? 'good' : undefined}>
          {t(isOn ? 'settings.on' : 'settings.off')}
        </span>
      </div>
      {approval && (
        <p className="pacer-small" data-pacer="thresholds">
          {thresholdsText(approval)}
        </p>
      )}
      {isOn && name === 'introspect' && <p className="pacer-small">{t('introspect.rule')}</p>}
      {isOn && <Fields {...props} />}
    </section>
  )
}
