const en = {
  wait: 'Waiting {time}',
  'notify.label': 'Notify me of long waits',
  'notify.hint': 'One notification in this browser when a wait passes 30 seconds in a hidden tab.',
  'notify.refused': 'This browser does not allow notifications from this page.',
  'notify.approval': '{tool} is waiting for your approval.',
  'notify.question': '{tool} is waiting for your answer.',
}

const zh: typeof en = {
  wait: '已等待 {time}',
  'notify.label': '等待过久时通知我',
  'notify.hint': '标签页在后台且等待超过 30 秒时，在此浏览器中通知一次。',
  'notify.refused': '此浏览器不允许本页面发送通知。',
  'notify.approval': '{tool} 正在等待你审批。',
  'notify.question': '{tool} 正在等待你回答。',
}

export const header = { en, zh }
