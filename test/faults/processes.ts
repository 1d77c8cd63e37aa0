/** Reads the process table. Nothing here sends a signal. */
import { readdirSync, readFileSync } from 'node:fs'

function read(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export const isAlive = (pid: string): boolean => /\) [^Z] /.test(read(pid, 'stat'))

/** The processes whose command line has this text. A sandbox numbers its own anew, so they cannot tell their ids. */
export const processesWith = (text: string): string[] =>
  readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && read(pid, 'cmdline').includes(text))
