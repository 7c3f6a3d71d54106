// What the browser tests share: the binary, a scratch folder, and a Chromium whose complaints are kept.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const binary = process.env.HUSTINGS ?? join(root, 'target/debug/hustings');

/** A folder that lasts as long as the process. */
export const scratch = mkdtempSync(join(tmpdir(), 'hustings-web-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** The `chromium` on the PATH, headless. */
export function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** A new tab. `problems` gathers its console errors and exceptions, and `requests` all that it asks for. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const [problems, requests] = [[], []];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('request', (request) => requests.push(request.url()));
  return { page, problems, requests };
}
