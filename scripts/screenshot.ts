// Plays the story of `npm start` and writes the pictures in docs/images. Fails if the session lacks any of our views.
import { launchBrowser } from '../test/rig/browser.ts'
import { Host } from '../test/rig/host.ts'
import { takePictures } from './demo/pictures.ts'
import { DEMO_CONFIG, playStory } from './demo/story.ts'

const browser = await launchBrowser()
const host = await Host.create({ config: DEMO_CONFIG })
try {
  await takePictures(browser, host, await playStory(await host.boot()))
} finally {
  await Promise.all([browser.close(), host.dispose()])
}
