export { SECRET_MARKER } from '../../shared/secrets/secrets.ts'

export type Redact = (text: string) => Promise<string>
