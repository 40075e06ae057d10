import type { Browser, LaunchOptions } from 'playwright-core';
import { WbtError } from '../base/errors.js';
import { findBrowser } from './executable.js';
import { withOwnTemporaryFolder } from './temporary-folder.js';

/** The last switch of this name counts, so it repeats the features that Playwright turns on. */
const FEATURES = '--enable-features=WebMCP,CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies';

/** Playwright's own, for the same reason. */
const PLAYWRIGHT_TURNS_OFF =
  `AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay
  HttpsFirstBalancedModeAutoEnable MediaRouter PaintHolding SuppressFullscreenFromUnfocusedView AimEnabled OptimizationHints
  ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect TcpPortRandomizationWin NetworkTimeServiceQuerying
  PreconnectToSearch msForceBrowserSignIn msEdgeUpdateLaunchServicesPreferredVersion`.split(/\s+/);

/**
 * Each window, though hidden, would load two pages for its address bar; each document would get a new widget to draw in;
 * and after each key or click the page's tasks would wait for a frame.
 */
const COSTLY = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'RenderDocument', 'DeferRendererTasksAfterInput'];

const TURNED_OFF = [...PLAYWRIGHT_TURNS_OFF, ...COSTLY];

/** About the size of a hidden page, so that a site shows the layout that runs will meet. */
const WINDOW_SIZE = '--window-size=1288,985';

function explainLaunch(path: string, error: unknown): WbtError {
  const log = error instanceof Error ? error.message : String(error);
  const said = /\[err\] (.*(?:error|fatal|cannot|missing).*)/i.exec(log)?.[1] ?? log.split('\n')[0];
  const next = /sandbox/i.test(log.replaceAll('--no-sandbox', ''))
    ? 'This system does not let that build use its sandbox. Install Google Chrome, whose package allows it, or set WBT_BROWSER to another browser.'
    : 'Run "wbt doctor", or set WBT_BROWSER to another Chrome or Chromium.';
  return new WbtError('browser_unavailable', `The browser at ${path} did not start: ${said}`, next);
}

export async function launch(configuredPath: string, isVisible: boolean): Promise<Browser> {
  const executablePath = await findBrowser(configuredPath);
  const { chromium } = await import('playwright-core');
  const isWaylandOnly = isVisible && !process.env.DISPLAY && Boolean(process.env.WAYLAND_DISPLAY);
  const options: LaunchOptions = {
    executablePath,
    headless: !isVisible,
    // Playwright turns the sandbox off unless told otherwise; only root cannot have it.
    chromiumSandbox: process.getuid?.() !== 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    timeout: 30_000,
    args: [
      FEATURES,
      `--disable-features=${TURNED_OFF}`,
      ...(isVisible ? [WINDOW_SIZE] : []),
      ...(isWaylandOnly ? ['--ozone-platform=wayland'] : []),
    ],
  };
  try {
    return await withOwnTemporaryFolder((env) => chromium.launch({ ...options, env }));
  } catch (error) {
    throw explainLaunch(executablePath, error);
  }
}

/** Starts the browser once, to see that it can be. */
export async function tryBrowser(configuredPath: string): Promise<{ path: string; version: string }> {
  const browser = await launch(configuredPath, false);
  const version = browser.version();
  await browser.close();
  return { path: await findBrowser(configuredPath), version };
}
