// Taps and keys on a site's map. Without this, its rooms lead to a list that has the same buttons.
(() => {
  const roomsOnMap = () => [...document.querySelectorAll("#site-map [data-room]")];
  const centreOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };

  document.addEventListener("click", (event) => {
    const number = event.target.closest("#site-map [data-room]")?.dataset.room;
    const button = document.getElementById(`go-${number}`) ?? document.getElementById(`look-${number}`);
    if (!button) return;
    event.preventDefault();
    if (event.detail < 2) button.click();
  });

  // An arrow key goes to the nearest room that lies that way.
  const DIRECTIONS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };
  document.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey || !roomsOnMap().includes(event.target)) return;
    event.preventDefault();
    const [x, y] = centreOf(event.target);
    const ahead = roomsOnMap().flatMap((room) => {
      const [toX, toY] = centreOf(room);
      const forward = (toX - x) * direction[0] + (toY - y) * direction[1];
      const sideways = Math.abs((toX - x) * direction[1] + (toY - y) * direction[0]);
      return forward > 10 ? [{ room, cost: forward + 2 * sideways }] : [];
    });
    ahead.sort((one, other) => one.cost - other.cost)[0]?.room.focus();
  });

  // On a room's form, a tap says where it goes. The fields hold its centre, or its top left corner.
  document.addEventListener("click", ({ target, clientX, clientY }) => {
    const map = target.closest("[data-places]");
    if (!map) return;
    const spot = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    const { elements } = map.closest("form");
    for (const [axis, side] of [["x", "width"], ["y", "height"]]) {
      const half = map.dataset.places === "corner" ? Number(elements[side].value) / 2 || 0 : 0;
      elements[axis].value = Math.round(spot[axis] - half);
      elements[axis].dispatchEvent(new Event("input", { bubbles: true }));
    }
    const crosshair = document.getElementById("crosshair");
    for (const [name, value] of Object.entries({ cx: spot.x, cy: spot.y, r: 20 })) crosshair.setAttribute(name, value);
  });

  // A map that scrolls follows the room in hand, but stays where its reader has put it until that changes.
  let followed = null;
  function followRoom() {
    const map = document.getElementById("site-map");
    const room = map?.querySelector(".is-picked") ?? map?.querySelector(".is-here");
    const place = room?.querySelector("polygon").getAttribute("points");
    if (!room || !map.offsetParent || place === followed) return;
    followed = place;
    const [[x, y], [middleX, middleY]] = [centreOf(room), centreOf(map)];
    const isInView = Math.abs(x - middleX) < map.clientWidth / 2 - 70 && Math.abs(y - middleY) < map.clientHeight / 2 - 60;
    if (!isInView) map.scrollBy(x - middleX, y - middleY);
  }
  htmx.onLoad(followRoom);
  document.addEventListener("htmx:afterSettle", followRoom);
  // A tab that was hidden has no size until it is opened.
  document.addEventListener("click", () => requestAnimationFrame(followRoom));
})();
