kilometres = float(input("Enter the kilometres: "))
hours = float(input("Enter the hours: "))
if hours <= 0:
    print("Error: no time has passed")
else:
    speed = kilometres / hours
    print(f"Speed: {speed:.2f}")
    print("Pace:", "slow" if speed < 10 else "steady" if speed < 30 else "fast")
