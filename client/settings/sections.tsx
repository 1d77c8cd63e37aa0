import { useId } from 'react'
import { formatDuration } from '../../src/shared/duration.ts'
import type { Status } from '../../src/shared/wire.ts'
import { type Translate, useApp } from '../app.ts'
import { useNotifySwitch } from '../header/notify.ts'
import type { Form } from '../host/form.ts'
import { percent } from '../ui/format.ts'
import { Field, NumberField, SwitchField } from './fields.tsx'
import { parsePercent, parseSeconds, parseTokens } from './parse.ts'
import { useSetting } from './use-setting.ts'

interface Props<Section extends keyof Status> {
  form: Form
  values: NonNullable<Status[Section]>
}

function thresholdsText(t: Translate, { thresholds, reportDenials }: Props<'approval'>['values']): string {
  const { basis, grantedMs, rejectedMs, samples } = thresholds
  return t(reportDenials ? 'approval.inForce' : 'approval.grantedOnly', {
    granted: formatDuration(grantedMs),
    rejected: formatDuration(rejectedMs),
    basis: t(`approval.${basis}`, { n: samples }),
  })
}

export function ApprovalFields({ form, values }: Props<'approval'>) {
  const { t } = useApp()
  const { mode, fixedMs } = values
  // `fixedMs` alone means the fixed mode, so one is never stored without the other.
  const adaptive = useSetting(form, ['approval', 'mode'], ['approval', 'fixedMs'])
  const fixed = useSetting(form, ['approval', 'mode'], ['approval', 'fixedMs'])
  const notify = useNotifySwitch()
  const switchId = useId()
  return (
    <>
      <p className="pacer-small" data-pacer="thresholds">
        {thresholdsText(t, values)}
      </p>
      <SwitchField
        label={t('approval.adaptive')}
        hint={t('approval.adaptiveHint')}
        id={switchId}
        setting={adaptive}
        checked={mode === 'auto'}
        onChange={(on) => adaptive.save(on ? 'auto' : 'fixed', fixedMs)}
      />
      <NumberField
        label={t('approval.duration')}
        hint={t('approval.durationHint')}
        resetTo={switchId}
        setting={fixed}
        shown={String(fixedMs / 1000)}
        unit={t('unit.seconds')}
        disabled={mode === 'auto'}
        parse={parseSeconds}
        invalid={t('invalid.seconds')}
        onSave={(ms) => fixed.save('fixed', ms)}
      />
      <SwitchField
        label={t('notify.label')}
        hint={t('notify.hint')}
        problem={notify.refused ? t('notify.refused') : undefined}
        checked={notify.on}
        onChange={notify.toggle}
      />
    </>
  )
}

export function IntrospectFields({ form, values }: Props<'introspect'>) {
  const { t } = useApp()
  const ratio = useSetting(form, ['introspect', 'minOverrunRatio'])
  const time = useSetting(form, ['introspect', 'minOverrunMs'])
  return (
    <>
      <p className="pacer-small">{t('introspect.rule')}</p>
      <NumberField
        label={t('introspect.ratio')}
        hint={t('introspect.ratioHint')}
        setting={ratio}
        shown={String(Number((values.minOverrunRatio * 100).toFixed(4)))}
        unit="%"
        parse={parsePercent}
        invalid={t('invalid.percent')}
        onSave={ratio.save}
      />
      <NumberField
        label={t('introspect.time')}
        hint={t('introspect.timeHint')}
        setting={time}
        shown={String(values.minOverrunMs / 1000)}
        unit={t('unit.seconds')}
        parse={parseSeconds}
        invalid={t('invalid.seconds')}
        onSave={time.save}
      />
    </>
  )
}

export function HandoffFields({ form, values }: Props<'summary'>) {
  const { t } = useApp()
  const metric = useSetting(form, ['summary', 'metric'])
  const threshold = useSetting(form, ['summary', 'thresholdTokens'])
  const confirm = useSetting(form, ['summary', 'handoff', 'confirm'])
  const dryRun = useSetting(form, ['summary', 'dryRun'])
  const tokens = values.thresholdTokens ?? (values.metric === 'total' ? values.defaultTokens : undefined)
  const share = percent(values.thresholdRatio, 1)
  return (
    <>
      <Field label={t('summary.metric')} hint={t(`summary.${values.metric}Hint`)} setting={metric}>
        {(control) => (
          <select
            {...control}
            className="pacer-input"
            disabled={metric.disabled}
            value={values.metric}
            onChange={(event) => metric.save(event.target.value)}
          >
            <option value="total">{t('metric.total')}</option>
            <option value="context">{t('metric.context')}</option>
          </select>
        )}
      </Field>
      <NumberField
        label={t('summary.threshold')}
        hint={tokens === undefined ? t('summary.windowHint', { share }) : t('summary.thresholdHint')}
        setting={threshold}
        shown={tokens?.toLocaleString('en-US') ?? ''}
        placeholder={t('summary.automatic')}
        unit={t('unit.tokens')}
        parse={parseTokens}
        invalid={t('invalid.tokens')}
        onSave={threshold.save}
      />
      <SwitchField
        label={t('summary.confirm')}
        hint={t('summary.confirmHint')}
        setting={confirm}
        checked={values.handoff.confirm}
        onChange={confirm.save}
      />
      <SwitchField
        label={t('summary.dryRun')}
        hint={t('summary.dryRunHint')}
        setting={dryRun}
        checked={values.dryRun}
        onChange={dryRun.save}
      />
    </>
  )
}
