"""Terminals for the screen to run in: pyte on a pseudo-terminal, and tmux.

Nothing here waits for a fixed time in the hope that the program is done. The one sleep is the viewing time:
the time for which a picture must have been up before a key can label it."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
import uuid

import pyte
from support.program import PROGRAM

PATIENCE = 120
VIEWING_TIME = 0.105

ENTER, ESCAPE, TAB, BACKSPACE, DELETE = "\r", "\033", "\t", "\x7f", "\033[3~"
UP, DOWN, RIGHT, LEFT = ("\033[" + letter for letter in "ABCD")
MAP, REVIEW, PAGES, CLASSES, PROGRESS = "\x0f", "\x12", "\x10", "\x0b", "\x04"
GRAPHICS, REDRAW, SUSPEND, QUIT = "\x07", "\x0c", "\x1a", "\x03"

ACK_REQUEST, ACK = b"\033[5n", b"\033[0n"
FRAME_BEGINS, FRAME_ENDS = b"\033[?2026h", b"\033[?2026l"
CELL = (8, 16)

# What each kind of terminal answers.
PLAIN = {b"\033[c": b"\033[?62;22c", ACK_REQUEST: ACK}
SIXEL = PLAIN | {b"\033[c": b"\033[?63;4;22c", b"\033[?1;1;0S": b"\033[?1;0;256S"}
KITTY = PLAIN | {b"\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\": b"\033_Gi=31;OK\033\\"}
ITERM2 = PLAIN | {b"\033[>0q": b"\033P>|iTerm2 3.5.0\033\\"}
MUTE = {}

# Strings, and the sequences that pyte does not know or that pictures depend on.
SPECIAL = re.compile(rb"(\033[P_\]][^\033\a]*(?:\033\\|\a)|\033\[(?:>0?q|16t|\?[\d;]*S|c|5n|\?\d+[hl]|2?J))")
UNFINISHED = re.compile(rb"\033(?:[P_\]][^\033\a]*\033?|\[[\d;?>]*)?\Z")


def click(column, row):
    return "".join(f"\033[<0;{column + 1};{row + 1}{final}" for final in "Mm")


def environment(**changes):
    unset = ("TMUX", "STY", "TERM_PROGRAM", "COLORTERM", "LC_ALL", "LC_CTYPE", "LINES", "COLUMNS", "SSH_CONNECTION")
    kept = {name: value for name, value in os.environ.items() if name not in unset}
    return kept | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | changes


class Screen:
    """What can be done with any terminal that has `lines`, `send` and `pump`."""

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def item(self):
        """The name that the top line starts with."""
        return (self.lines[0].split() or [""])[0]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"waited in vain; the screen is:\n{self.text}"
            self.pump()
        return result

    def see(self, text):
        self.until(lambda: text in self.text)

    def lose(self, text):
        self.until(lambda: text not in self.text)

    pressed = None

    def press(self, keys, expected):
        if keys == self.pressed:
            time.sleep(VIEWING_TIME)  # any sooner, the key could count as held
        self.pressed = keys
        self.send(keys)
        self.see(expected)


class Terminal(Screen):
    """Runs a command on a pseudo-terminal. `screen` only ever holds whole frames."""

    def __init__(self, command, size=(80, 24), replies=PLAIN, **variables):
        self.replies = dict(replies)
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.output = bytearray()
        self.unread = b""
        self.modes = set()  # the private modes that are set
        self.strings = []  # (column, row, bytes) of each picture string since the screen was cleared
        self.acks = 0  # asked for
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        self.resize(*size)
        self.shell_modes = termios.tcgetattr(self.slave)
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        self.process = subprocess.Popen(["setsid", "--ctty", *command], env=environment(**variables), **ends)
        self._lines = None

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._lines = None
        window = struct.pack("4H", rows, columns, columns * CELL[0], rows * CELL[1])
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, window)

    def send(self, keys):
        data = keys if isinstance(keys, bytes) else keys.encode()
        while data:
            select.select([], [self.master], [], PATIENCE)
            data = data[os.write(self.master, data) :]

    def pump(self, seconds=0.02):
        """Takes in what has been written. Returns whether there was anything."""
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        data = os.read(self.master, 1 << 20)
        self.output += data
        self.unread += data
        end = self.unread.rfind(FRAME_BEGINS)
        if end <= self.unread.rfind(FRAME_ENDS):
            unfinished = UNFINISHED.search(self.unread)
            end = unfinished.start() if unfinished else len(self.unread)
        whole, self.unread = self.unread[:end], self.unread[end:]
        for index, part in enumerate(SPECIAL.split(whole)):
            (self._obey if index % 2 else self.stream.feed)(part)
            self._lines = None
        return True

    def _obey(self, sequence):
        self.acks += sequence == ACK_REQUEST
        if sequence in self.replies:
            self.send(self.replies[sequence])
        elif sequence.endswith(b"J"):
            self.stream.feed(sequence)
            if sequence == b"\033[2J" or (self.screen.cursor.x, self.screen.cursor.y) == (0, 0):
                self.strings = [string for string in self.strings if string[2].startswith(b"\033_")]
        elif mode := re.fullmatch(rb"\033\[\?(\d+)([hl])", sequence):
            (self.modes.add if mode[2] == b"h" else self.modes.discard)(int(mode[1]))
            self.stream.feed(sequence)
        elif sequence[1:2] != b"[" and b"a=q" not in sequence:
            self.strings.append((self.screen.cursor.x, self.screen.cursor.y, sequence))

    @property
    def lines(self):
        if self._lines is None:
            self._lines = ["".join(cell.data for cell in self.row(y)) for y in range(self.screen.lines)]
        return self._lines

    def row(self, y):
        line = self.screen.buffer[y]
        cells = (line[x] for x in range(self.screen.columns))
        return [cell._replace(fg=cell.bg, bg=cell.fg, reverse=False) if cell.reverse else cell for cell in cells]

    def find(self, text):
        """The column and row at which text starts, once it is there."""
        self.see(text)
        row = next(y for y, line in enumerate(self.lines) if text in line)
        return self.lines[row].index(text), row

    def drain(self):
        """Waits until the program has read all that was sent."""
        self.until(lambda: not select.select([self.slave], [], [], 0)[0])

    def look(self, after=1):
        """Waits for a picture, the first after `after` requests for an acknowledgement, and views it."""
        self.until(lambda: self.acks > after)
        while True:
            acks = self.acks
            self.drain()
            time.sleep(VIEWING_TIME)
            while self.pump(0):
                pass
            if acks == self.acks:
                return self

    def go(self, keys):
        """Sends keys that bring up a picture, and looks at it."""
        acks = self.acks
        self.send(keys)
        return self.look(acks)

    def wait(self):
        """The exit status, once all output is in."""
        self.until(lambda: self.process.poll() is not None)
        while self.pump(0):
            pass
        return self.process.returncode

    def quit(self):
        self.send(QUIT)
        assert self.wait() == 0, self.text

    def is_restored(self):
        mouse, alternate_screen, paste_brackets, frame = 1000, 1049, 2004, 2026
        return (
            termios.tcgetattr(self.slave) == self.shell_modes
            and not self.modes & {mouse, alternate_screen, paste_brackets, frame}
            and not self.screen.cursor.hidden
            and self.screen.cursor.attrs.bg == self.screen.cursor.attrs.fg == "default"
        )


class SlowTerminal(Terminal):
    """Its status reports are held back from `stall` until `resume`, as by a link that has stalled."""

    def stall(self):
        del self.replies[ACK_REQUEST]
        self.answered = self.acks

    def resume(self):
        self.replies[ACK_REQUEST] = ACK
        self.send(ACK * (self.acks - self.answered))


class Tmux(Screen):
    """Runs `fieldmark label` in a tmux server of its own."""

    def __init__(self, *arguments, size=(80, 24)):
        self.server = ["tmux", "-u", "-f", "/dev/null", "-L", f"fieldmark-{uuid.uuid4().hex}"]
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], PROGRAM, "label", *arguments)
        pid, self.socket = self.tmux("display-message", "-p", "#{pane_pid} #{socket_path}").strip().split(" ", 1)
        self.pid = int(pid)
        self.pump()

    def tmux(self, *arguments, check=True):
        command = [*self.server, *map(str, arguments)]
        return subprocess.run(command, env=environment(), capture_output=True, text=True, check=check).stdout

    def close(self):
        self.tmux("kill-server", check=False)
        os.unlink(self.socket)

    def pump(self):
        time.sleep(0.02)
        self.lines = self.tmux("capture-pane", "-p").splitlines()

    def send(self, keys):
        self.tmux("send-keys", "-l", keys)

    def answer(self, name):
        """Types a class, new or not, until it is taken: tmux does not tell when a picture went up."""
        count = self.until(lambda: re.search(r"([\d,]+) labeled of", self.lines[0]))[0]
        while count in self.lines[0]:
            self.press(name, f"class> {name}")
            time.sleep(VIEWING_TIME)
            self.send(ENTER)
            self.until(lambda: "create the class" in self.text or f"class> {name}" not in self.text)
            if "create the class" in self.text:
                self.send(ENTER)
            self.until(lambda: count not in self.lines[0] or "too soon" in self.text)
        self.see(f"saved: {name}")
