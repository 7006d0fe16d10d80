
# For all users, since programs do not run as root. Every version of pip takes the variable.
apt-get install --yes --no-install-recommends python3-pip
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install @PACKAGES@
