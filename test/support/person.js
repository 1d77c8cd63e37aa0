import { hostPackage } from './host-packages.js'
import { aborted } from './scripted-adapter.js'

const OUTCOMES = { allow: 'allowed-once', reject: 'rejected', unavailable: 'unavailable' }

/** Answers approvals and questions from per-session queues, after a wait on the mocked clock. */
export class Person {
  #approvals = new Map()
  #answers = new Map()

  constructor(clock) {
    this.clock = clock
  }

  expect(sessionId, { approvals = [], answers = [] }) {
    this.#approvals.set(sessionId, [...approvals])
    this.#answers.set(sessionId, [...answers])
  }

  attend({ ctx, host }, answerQuestions) {
    const decide = async ({ agent, signal }, next) => {
      const planned = this.#approvals.get(agent.session.id)?.shift()
      if (!planned) return next()
      await this.clock.sleep(planned.afterMs)
      if (OUTCOMES[planned.answer]) return OUTCOMES[planned.answer]
      if (planned.answer === 'cancel') agent.cancel({ kind: 'user' })
      else if (planned.answer !== 'never') throw new Error(`unknown answer "${planned.answer}"`)
      await aborted(signal)
      return 'cancelled'
    }
    // The web host would send both kinds of question to a browser, and this person stands in for that.
    ctx.on('approval/request', decide, { prepend: true })
    if (!ctx.get('userQuestions')) return
    answerQuestions(ctx, async ({ agent, questions, signal }) => {
      const planned = this.#answers.get(agent.session.id)?.shift()
      if (!planned) throw new Error('the test has no answer for this question')
      const { afterMs, never, dismiss, selected = [], ...rest } = planned
      await this.clock.sleep(afterMs)
      if (never) await aborted(signal).then(() => signal.throwIfAborted())
      if (dismiss) {
        const { UserQuestionError } = await hostPackage('dsh-user-questions', host)
        throw new UserQuestionError('the user cancelled ask_user_question', 'ASK_CANCELLED')
      }
      return { answers: questions.map(({ id }) => ({ id, selected, ...rest })) }
    })
  }
}
