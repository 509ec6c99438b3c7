def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


import time
import timeit
from datetime import date, datetime, timedelta

start = time.time()
time.sleep(0.01)
print(time.time() - start >= 0.01, time.perf_counter() < time.perf_counter() + 1e-9, timeit.timeit(lambda: 1, number=5) > 0)
print(time.gmtime(1700000000), time.strftime("%Y-%m-%d %H:%M:%S %a %b %j %I%p %%", time.gmtime(951782400)), time.asctime(time.gmtime(0)))
moment = datetime(2024, 2, 28, 23, 59, 30, 250000)
later = moment + timedelta(days=1, seconds=45)
print(later, repr(later), later - moment, repr(moment - later), (later - moment).total_seconds(), later > moment, later.weekday())
print(moment.strftime("%Y%m%d-%H%M%S.%f"), f"{moment:%d %B}", moment.isoformat(), moment.date(), repr(moment.replace(second=0, microsecond=0)))
print(timedelta(seconds=3725), timedelta(hours=-1), timedelta(minutes=1) * 2.5, timedelta(days=2) / timedelta(hours=1), date(2000, 3, 1) - date(1900, 3, 1))
print(datetime.strptime("2021-03-04 05:06", "%Y-%m-%d %H:%M"), date.fromisoformat("2020-12-31").toordinal(), datetime.now().year > 2020)
attempt(lambda: date(2023, 2, 29), lambda: datetime.strptime("x", "%Y"), lambda: time.sleep(-1))
