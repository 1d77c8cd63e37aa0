const en = {
  language: 'en-US',
  loading: 'Loading…',
  retry: 'Try again',
  cancel: 'Cancel',
  close: 'Close',
  turn: 'Turn {n}',
  over: '{time} over',
  'turns.one': '1 turn',
  'turns.many': '{n} turns',
  'calls.one': '1 call',
  'calls.many': '{n} calls',
  'waits.one': 'Waited for you once',
  'waits.many': 'Waited for you {n} times',
}

const zh: typeof en = {
  language: 'zh-CN',
  loading: '加载中…',
  retry: '重试',
  cancel: '取消',
  close: '关闭',
  turn: '第 {n} 轮',
  over: '超出 {time}',
  'turns.one': '1 轮',
  'turns.many': '{n} 轮',
  'calls.one': '1 次',
  'calls.many': '{n} 次',
  'waits.one': '等待你 1 次',
  'waits.many': '等待你 {n} 次',
}

export const common = { en, zh }
