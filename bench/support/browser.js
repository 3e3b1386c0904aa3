// Headless Chromium and Firefox, for the report's tests and benchmark. They open only local files, so name resolution,
// proxies, telemetry and updates are disabled.
import { findExecutable } from "./peers.js";

export const CHROMIUM =
  process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].map(findExecutable).find(Boolean);
export const FIREFOX = process.env.FIREFOX ?? ["firefox-esr", "firefox"].map(findExecutable).find(Boolean);

export async function launchChromium() {
  const { launch } = await import("puppeteer-core");
  const args = [
    // Chromium's sandbox cannot start as root, which is the user in most containers.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
  ];
  return launch({ executablePath: CHROMIUM, args });
}

/** Puppeteer drives an unpatched Firefox through WebDriver BiDi. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  const extraPrefsFirefox = {
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "services.settings.server": "data:,",
    "dom.push.connection.enabled": false,
    "app.normandy.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "toolkit.telemetry.enabled": false,
    // A process for each page would take most of a test's time.
    "fission.autostart": false,
    "dom.ipc.processPrelaunch.enabled": false,
  };
  return launch({ browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox });
}
