export { Button } from '@deepseek-ai/dsh-client-ui-primitives'
