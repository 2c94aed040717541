"""A real workbench server, for tests to point a browser at."""

import re
import signal
import subprocess
import sys


class Server:
    """`fairfight app FOLDER`, in a process of its own."""

    def __init__(self, folder, *options):
        self.folder, self._options, self.port = folder, options, 0
        self._log = folder.with_name(f"{folder.name}.log")
        self.start()

    def start(self):
        """Start it, on the port that it last had."""
        words = ["app", self.folder, "--no-browser", "--port", self.port, *self._options]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "fairfight", *map(str, words)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        assert found, self.log
        self.address, self.port = found[0], int(found[1])

    def stop(self, how=signal.SIGTERM):
        """Its exit status."""
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(30)

    @property
    def log(self):
        return self._log.read_text()

    def editor_for(self, name, text=None):
        """The address of a file's editor; with `text`, the file is written first."""
        if text is not None:
            (self.folder / name).write_text(text, "utf-8")
        return f"{self.address}open/{name}"
