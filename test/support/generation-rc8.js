// What the services harness does differently on dsh 0.1.0-rc.8. generation-0.2.js has the same members.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { pathToFileURL } from 'node:url'
import { hostPackage } from './host-packages.js'

async function createContext({ profileDir }) {
  const { Context } = await hostPackage('cordis', 'rc.8')
  return Object.assign(new Context(), { baseUrl: `${pathToFileURL(profileDir).href}/` })
}

const isRow = () => false

const isStored = async (ctx, id) => (await ctx.sessionPersistence.list()).some((header) => header.id === id)

const seedOf = (events) => ({ seed: events, meta: { seedLength: events.length } })

function answerQuestions(ctx, ask) {
  ctx.userQuestions.provider = undefined
  ctx.userQuestions.registerProvider({ ask })
}

async function callApi(ctx, group, method, payload) {
  const { result } = await ctx.apiProxy[group][method]({ rpcId: randomUUID(), payload })
  assert.ok(result.ok, result.error?.message)
  return result.value
}

async function askBundle(ctx, method, payload) {
  const response = await fetch(`http://127.0.0.1:${ctx.webServer.port}/dsh-pacer/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
  })
  return (await response.json()).result.value
}

export const rc8 = { createContext, isRow, isStored, seedOf, answerQuestions, callApi, askBundle }
