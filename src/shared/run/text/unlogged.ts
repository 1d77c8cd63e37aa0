/** What `/pacer` says of the files that hold the times which dsh does not log. */
export const en = {
  unread: (cause: string): string => `past sleep and shutdowns are not counted: ${cause}`,
  unwritten: (cause: string): string => `sleep and shutdowns will be forgotten at a restart: ${cause}`,
}

export const zh: typeof en = {
  unread: (cause) => `过去的休眠与关闭时间不会计入：${cause}`,
  unwritten: (cause) => `休眠与关闭时间在重启后会丢失：${cause}`,
}
