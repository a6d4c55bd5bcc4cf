// Sends what the game prints, and how it ends, to the test's server.
function send(path, body) {
	const request = new XMLHttpRequest();
	request.open("POST", path, false);
	request.send(body);
}
const report = (...parts) => send("print", parts.join(" "));
const crash = (cause) => {
	report("ERROR:", cause?.stack ?? cause);
	send("exit", "1");
};
Object.assign(GODOT_CONFIG, { onPrint: report, onPrintError: report, onExit: (code) => send("exit", code) });
addEventListener("error", (event) => crash(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => crash(event.reason));
// The page catches a failure to start, and only logs it.
console.error = crash;

// When the canvas changes size, Godot takes its headless display for the web's and reads past its end.
GODOT_CONFIG.canvasResizePolicy = 0;
Object.assign(document.getElementById("canvas"), { width: 0, height: 0 });

// Frames follow one another at once, as they do under `--fixed-fps` elsewhere.
const ticks = new MessageChannel();
const due = [];
ticks.port1.onmessage = () => due.shift()(performance.now());
window.requestAnimationFrame = (callback) => ticks.port2.postMessage(due.push(callback));
