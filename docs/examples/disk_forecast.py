"""When will a disk be full? A trend whose old readings fade, and which lasts through restarts.

It needs the whole linreg.py beside it, or on a board linreg.mpy. Import it, or run it to see a
day of a disk. Every time that you pass or get is in seconds.
"""

import json
import math

from linreg import LinearRegression, NotFittedError, SingularMatrixError

NEVER = float("inf")
HORIZON = 100 * 365 * 86400  # A forecast beyond a century means that nothing is changing.


class Trend:
    """A line through a rising value, such as the share of a disk that is in use.

    period     the usual time between readings
    half_life  the age at which a reading counts half
    jump       a reading further than this from the line, above or below, starts it afresh
    saved      what `save` returned, to go on from there
    """

    def __init__(
        self, period: float, half_life: float, jump: float, saved: "str | None" = None
    ) -> None:
        # Times are kept as whole milliseconds, since a board's JSON changes floats.
        self.period = round(1000 * period)
        self.half_life = 1000 * half_life
        self.jump = jump
        self.model = LinearRegression()
        self.t = 0  # the time that has passed in all, which is the model's x
        self.clock: "int | None" = None
        self.value: "float | None" = None
        if saved is not None:
            state, self.t, self.clock, *value = json.loads(saved)
            self.model = LinearRegression.from_dict(state)
            self.value = value[0] if value else None  # A save of 0.4.0's recipe has none.

    def save(self) -> str:
        """Return all that it has learnt, as text."""
        return json.dumps([self.model.to_dict(), self.t, self.clock, self.value])

    def add(self, clock: "float | None", value: "float | None") -> None:
        """Take in a reading. A clock or a value that is None, NaN or infinite is skipped."""
        if clock is None or not math.isfinite(clock):
            return
        now = int(round(1000 * clock))

        # A clock that has stepped back would put new readings among the old ones.
        elapsed = self.period if self.clock is None or now < self.clock else now - self.clock
        self.t += elapsed
        self.clock = now
        self.model.decay(0.5 ** (elapsed / self.half_life))
        if value is None or not math.isfinite(value):  # The time has passed all the same.
            return

        # The last reading is no guide: small steps can lead far away, and large ones can be steady.
        if self.slope() is not None and abs(float(value) - self.model.predict(self.t)) > self.jump:
            self.model = LinearRegression()
        self.model.partial_fit(self.t, value)
        self.value = float(value)

    def slope(self) -> "float | None":
        """Return the rise per second, or None while fewer than two readings count."""
        try:
            return 1000 * self.model.slope
        except (NotFittedError, SingularMatrixError):
            return None

    def time_until(self, limit: float) -> "float | None":
        """Return the seconds from the last `add` until the value has risen to the limit.

        That is 0 if the last reading has reached it, infinite if the value is flat or falling, and
        None while there is no slope.
        """
        if self.value is not None and self.value >= limit:
            return 0.0
        slope = self.slope()
        if slope is None:
            return None

        # Count from the line's height now. Going by the intercept would subtract two huge numbers.
        gap = max(limit - self.model.predict(self.t), 0)
        return gap / slope if gap < slope * HORIZON else NEVER


def main() -> None:
    # The disk is idle at 88%, is cleaned up to 60% at hour 12, and then fills by 10% an hour.
    saved = None
    for hour in range(8, 17):
        trend = Trend(period=3600, half_life=3 * 3600, jump=15, saved=saved)  # as after a restart
        used = 88 if hour < 12 else 60 + 10 * (hour - 12)
        trend.add(1765000000 + 3600 * hour, used)
        saved = trend.save()

        seconds = trend.time_until(95)
        if seconds is None:
            outlook = "too soon to tell"
        elif seconds == NEVER:
            outlook = "not filling"
        else:
            outlook = f"95% full in {seconds / 60:.0f} minutes"
        print(f"{hour:2}:00 {used:3}% {outlook}")


if __name__ == "__main__":
    main()
