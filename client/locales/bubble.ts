const en = {
  'verb.estimate': 'Time estimate',
  'verb.start': 'Start reflecting',
  'verb.stop': 'Stop reflecting',
  'verb.shut': 'Pause time reports',
  'verb.waken': 'Resume time reports',
  'verb.status': 'Read time status',
  'bubble.estimated': 'Estimated {time}',
  'bubble.failed': 'Failed: {name}',
  'call.running': 'Running',
  'call.finished': 'Finished',
  'call.failed': 'Failed',
  'call.window': 'Reflected for',
  'call.input': 'Input',
  'call.output': 'Output',
  'call.nothing': 'None',
}

const zh: typeof en = {
  'verb.estimate': '预估用时',
  'verb.start': '开始反思',
  'verb.stop': '结束反思',
  'verb.shut': '暂停用时报告',
  'verb.waken': '恢复用时报告',
  'verb.status': '查看用时',
  'bubble.estimated': '预估 {time}',
  'bubble.failed': '{name}失败',
  'call.running': '运行中',
  'call.finished': '已完成',
  'call.failed': '失败',
  'call.window': '本次反思',
  'call.input': '输入',
  'call.output': '输出',
  'call.nothing': '无',
}

export const bubble = { en, zh }
