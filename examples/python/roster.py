"""The cheapest roster for a week, and what goes wrong when two people are away."""

import excover

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri"]
RATES = {"Ada": 120, "Ben": 95, "Cy": 110, "Dee": 130}
AWAY = {("Ben", "Mon"), ("Cy", "Fri"), ("Ada", "Wed")}

# An option is one person on one day. Each day needs two people, and each person works two or three days.
shifts = [(person, day) for person in RATES for day in DAYS if (person, day) not in AWAY]
problem = excover.Problem(
    {shift: shift for shift in shifts},
    bounds=dict.fromkeys(DAYS, 2) | dict.fromkeys(RATES, (2, 3)),
    costs=[RATES[person] for person, _ in shifts],
)

cheapest = problem.optimize()
assert cheapest is not None
print(f"The cheapest of {problem.count()} rosters costs {cheapest.cost}.")
for day in DAYS:
    print(day, *(person for person, when in cheapest.solution if when == day))

print(problem.explain(ban=[("Ben", "Fri"), ("Dee", "Fri")]))
